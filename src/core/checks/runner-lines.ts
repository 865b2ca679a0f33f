// What Go and Cargo print for every test and package. It would crowd all else out of an excerpt.

const ALL_IS_WELL = [
  /^ *--- PASS: /,
  /^(PASS|testing: warning: no tests to run)$/,
  /^(ok {2}|\? {3})\t/,
  /^test .* \.\.\. ok$/,
  /^(running 0 tests$|test result: ok\. )/,
];
const GO_HEADING = /^=== (RUN|PAUSE|CONT|NAME) /;
const GO_RESULT = /^ *--- (PASS|FAIL|SKIP): /;

/** The heading of a Go test stays where it says who printed the next line, or who never ended. */
export function withoutRoutineLines(lines: string[]): string[] {
  return lines.filter((line, index) => {
    if (!GO_HEADING.test(line)) return !ALL_IS_WELL.some((pattern) => pattern.test(line));
    const next = lines[index + 1] ?? '';
    return !GO_HEADING.test(next) && !GO_RESULT.test(next);
  });
}
