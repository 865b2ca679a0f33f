// Reads the lines that marks wrote: `FILE MARK WITNESS`.
import { posix } from 'node:path';
import { TOLD_WITNESS } from '../../../hooks/protocol';
import type { MarkRun } from '../../domain/changed-code';
import type { TestReport } from '../../domain/tests';
import { languageOf } from '../../syntax';

const LINE = /^(\d+) (\d+) (.*)$/gm;
const GO_TEST_PROGRAM = /\.test(\.exe)?$/;

/** `files` are the marked ones, by their numbers. */
export function parseMarkLog(log: string, files: string[], report: TestReport): MarkRun[] {
  const runs = new Map<string, MarkRun>();
  const allTestFiles = [...new Set(report.tests.map(({ file }) => file))];
  for (const [, number, mark, witness = ''] of log.matchAll(LINE)) {
    const file = files[Number(number)];
    if (file === undefined) continue;
    // A mark writes once for each instance of its module, which such test files would share.
    const isShared = languageOf(file) === 'javascript' && !report.isolatesFiles;
    const named =
      isShared && !witness.startsWith(TOLD_WITNESS)
        ? []
        : testFilesOf(witness.replaceAll('\\', '/'), allTestFiles);

    const key = `${number} ${mark}`;
    const earlier = runs.has(key) ? runs.get(key)?.testFiles : [];
    const testFiles =
      earlier && named.length > 0 ? [...new Set([...earlier, ...named])] : undefined;
    runs.set(key, { file, mark: Number(mark), testFiles: testFiles?.sort() });
  }
  return [...runs.values()];
}

/** A witness is the path of a test file, or in Go a folder and a program. */
function testFilesOf(witness: string, testFiles: string[]): string[] {
  const [path = '', program] = witness.split('\t');
  if (program === undefined) {
    return testFiles.filter((file) => endsWithPath(path, file) || endsWithPath(file, path));
  }
  if (!GO_TEST_PROGRAM.test(program)) return [];
  const folders = testFiles.map((file) => posix.dirname(file));
  const [folder = '.'] = folders
    .filter((each) => endsWithPath(path, each))
    .sort((a, b) => b.length - a.length);
  return testFiles.filter((file) => posix.dirname(file) === folder);
}

function endsWithPath(path: string, end: string): boolean {
  return end !== '' && (path === end || path.endsWith(`/${end}`));
}
