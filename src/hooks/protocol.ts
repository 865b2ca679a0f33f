// What the harness and the hooks in a project's Node processes tell each other.

export interface HookSettings {
  root: string;
  /** Holds one folder a runner, in which each process writes a report of its own. */
  reportsDir: string;
  /** The NODE_OPTIONS entry that loads the hooks. */
  preloadOption: string;
  /** A folder on PATH whose `node` puts that entry back after a script has set NODE_OPTIONS. */
  shimDir?: string;
  /** Relative to the root. Absent: every file. */
  files?: string[];
  /** Full names. Absent: every test. */
  names?: string[];
  /** Part of a name. */
  filter?: string;
}

/** Set for a run in which a type error must not keep the tests from running. */
export const IGNORE_TYPE_ERRORS = 'PROOFLOOP_IGNORE_TYPE_ERRORS';

export const NAME_SEPARATOR = ' > ';
/** How many errors of one test are kept. */
export const MOST_THROWN = 10;

const NOT_A_WORD = /\W+/g;

export function folderNameOf(runner: string): string {
  return runner.replace(NOT_A_WORD, '-');
}

/** The key of a global symbol. Where test files share a process, it holds the one that is running. */
export const RUNNING_TEST_FILE = 'proofloop.runningTestFile';
/** A mark writes this before such a file. */
export const TOLD_WITNESS = 'running:';
