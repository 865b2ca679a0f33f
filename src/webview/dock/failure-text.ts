const FEWEST_LINES = 3;
const LONGEST_LINE = 300;
// eslint-disable-next-line no-control-regex -- a terminal's colours
const COLOURS = /\u001b\[[\d;]*m/g;

/** Lines that tools print, and people do not write. */
const SIGNS = [
  // A frame of JavaScript, Java or .NET
  /^\s*at .*[a-z>]:(line )?\d+(:\d+)?\)?( \{)?$/,
  /^Traceback \(most recent call last\)|^E {3}/,
  /^\s*(--- )?FAIL(ED)?\b|^\s*not ok \d|^\s*[✖✕●] /,
  /^panic: |^thread '.*panicked|^error(\[E\d+\])?: /,
  /^\[ERROR\] |^npm (ERR!|error) /,
  // A compiler or a linter
  /^\S+[:(]\d+[:,]\d+\)?(:| -) |^\S+:\d+: (error|warning)|^\s+\d+:\d+ +(error|warning) /,
];

/** Whether pasted text is a tool's output. Any other text is the user's own words. */
export function looksLikeFailure(text: string): boolean {
  const lines = text.replace(COLOURS, '').trim().split(/\r?\n/);
  if (lines.length < FEWEST_LINES) return false;
  return lines.some((line) => SIGNS.some((sign) => sign.test(line.slice(0, LONGEST_LINE))));
}
