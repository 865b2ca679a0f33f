// What the entry point and the app both need. It imports nothing, to keep the entry point small.

/** Of the read-only documents that show a file as it was, or as it would be. */
export const VERSION_SCHEME = 'proofloop';
/** Of our own diagnostics, which no model is told as problems that the editor reports. */
export const DIAGNOSTIC_SOURCE = 'proofloop';
/** The language model tool, as the manifest names it. */
export const CHECK_TOOL_NAME = 'proofloop_check';
export const EXAMPLE_MARKER = '.proofloop-example';
export const FIX_PROBLEM_COMMAND = 'proofloop.fixProblem';
export const MEND_FINDING_COMMAND = 'proofloop.mendFinding';
export const WAIVE_FINDING_COMMAND = 'proofloop.waiveFinding';
/** Commands that the manifest leaves out, because only the extension's own controls run them. */
export const INTERNAL_COMMANDS = [
  FIX_PROBLEM_COMMAND,
  MEND_FINDING_COMMAND,
  WAIVE_FINDING_COMMAND,
  'proofloop.verifyAgain',
];
/** In workspace state: a run is live or awaits review, so a new window must show it unasked. */
export const UNFINISHED_KEY = 'unfinished';
/** In workspace state: when work on the run on show last began. */
export const ACTIVE_AT_KEY = 'activeAt';
