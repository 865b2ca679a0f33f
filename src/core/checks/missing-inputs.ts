// The ignored files that a scratch copy lacked, and that its run asked for.
import { posix } from 'node:path';
import type { TestReport } from '../domain/tests';
import { literalPattern } from '../util/patterns';
import { quoteWord } from '../util/shell-words';
import { listedNames, quoted } from '../util/wording';
import { failuresOf } from './reports';

const NOT_FOUND =
  /ENOENT|no such file|not found|cannot find|can't find|no module named|does not exist|failed to (resolve|load)|couldn't read/i;
const GIT_FOLDER = '.git/';
const MOST_NAMED = 3;

/** Names what the run missed, and how to supply it. Undefined if it missed nothing that we left out. */
export function describeMissingInputs(report: TestReport): string | undefined {
  if (report.build?.outcome === 'failed') return report.gap;
  const missing = missingInputs(report).slice(0, MOST_NAMED);
  if (missing.length === 0) return undefined;
  const options = missing.map((path) => `--carry ${quoteWord(asGlob(path))}`).join(' ');
  return `The scratch copy lacks the ignored ${listedNames(missing)}. Verify with ${quoted(options)}, or add to the setting \`proofloop.carry\`. What a changed file may feed is never carried: name a build command that makes it.`;
}

/** The lines in which a failed run says that it did not find something. */
export function complaintsOf(report: TestReport): string[] {
  const failures = failuresOf(report);
  if (report.exitCode === 0 && failures.length === 0) return [];
  const texts = [report.output, ...failures.map(({ failure }) => failure?.message ?? '')];
  return texts.flatMap((text) => text.split('\n')).filter((line) => NOT_FOUND.test(line));
}

function missingInputs(report: TestReport): string[] {
  const complaints = complaintsOf(report);
  return (report.notCarried ?? []).filter((path) => {
    // An import may leave the ending out.
    const name = new RegExp(String.raw`[/\\.'"]${literalPattern(posix.parse(path).name)}[/\\.'"]`);
    return path !== GIT_FOLDER && complaints.some((line) => name.test(line));
  });
}

function asGlob(path: string): string {
  return path.endsWith('/') ? `${path}**` : path;
}
