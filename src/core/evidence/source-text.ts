// A test that searches the source for the words of a fix fails on the old source whether or not those words do anything.
import { posix } from 'node:path';
import { sameVersion, type SnapshotId } from '../domain/files';
import type { TestReport, TestResult } from '../domain/tests';
import { isTestPath } from '../runners';
import type { Workspace } from '../workspace';
import { textOf } from './texts';

const READS =
  /\b(readFile(Sync)?|open|read_text|ReadFile|read_to_string|readString|include_str!|getsource)\(/;
/** The name that a line binds: `const text =`, `text, err :=`, `with open(...) as file`. */
const BINDS =
  /^\s*(?:(?:const|let|var|final|String)\s+)*(\w+)(?:, \w+)?(?:: [\w&<>]+)? ?:?= |\bas (\w+):/;
const CODE_FILE = /\.([cm]?[jt]sx?|py|go|rs|java)$/;
const BELOW_A_VARIABLE =
  /\b([jJ]oin|resolve)\((?!__dirname|root|ROOT)\w+,|\b(?!parent|root|ROOT)\w+ \/ ["']/;
const SEARCHES = 'includes|contains|match|indexOf|find|count|startsWith|startswith';
const LONGEST_LINE = 400;
/** Each failure costs a reading of its file. */
const MOST_FAILURES = 200;

/**
 * Such a failure looks for something that this source lacks, like a test of a new function, and proves as little.
 * In a file that is as the base has it, the search is the project's own rule, and counts.
 */
export async function discountTextSearches(
  workspace: Workspace,
  { base, snapshot }: { base: SnapshotId; snapshot: SnapshotId },
  report: TestReport,
): Promise<TestReport> {
  const isSource = async (path: string): Promise<boolean> =>
    CODE_FILE.test(path) &&
    !isTestPath(path) &&
    (await workspace.versionAt(snapshot, path)) !== null;
  const discounted = new Map<TestResult, TestResult>();
  for (const test of report.tests
    .filter(({ failure }) => failure?.kind === 'failure')
    .slice(0, MOST_FAILURES)) {
    const { failure } = test;
    const place = failure?.location;
    if (!failure || place?.file !== test.file) continue;
    const version = await workspace.versionAt(snapshot, place.file);
    if (sameVersion(version, await workspace.versionAt(base, place.file))) continue;
    const text = (await textOf(workspace, version)) ?? '';
    if (
      !READS.test(text) ||
      !(await searchesSource(text.split('\n', place.line), place.file, isSource))
    )
      continue;
    const message = `The test searches the text of the source for it, and does not run it.\n${failure.message}`;
    discounted.set(test, { ...test, failure: { ...failure, kind: 'missing-symbol', message } });
  }
  return { ...report, tests: report.tests.map((test) => discounted.get(test) ?? test) };
}

/** `lines` end with the one that failed. Text that passes through any other function is an input, as it is to a parser. */
export async function searchesSource(
  lines: string[],
  testFile: string,
  isSource: (path: string) => Promise<boolean>,
): Promise<boolean> {
  const paths = new Set<string>();
  const texts = new Set<string>();
  const namesSource = async (line: string): Promise<boolean> =>
    /\bgetsource\(|\w\.__file__/.test(line) ||
    wordsOf(line).some((word) => paths.has(word)) ||
    (await Promise.all(pathsIn(line, testFile).map(isSource))).includes(true);

  const code = lines.map((line) => line.slice(0, LONGEST_LINE));
  for (const line of code) {
    const name = BINDS.exec(line)?.slice(1).find(Boolean);
    if (name === undefined) continue;
    const value = line.replace(BINDS, '');
    const isPlain = !callsIn(value).some(
      (call) =>
        !READS.test(`${call}(`) &&
        !/^(require|join|Join|resolve|dirname|Path|URL|of|read|string|toString|unwrap|expect)$/.test(
          call,
        ),
    );
    const isPath = isPlain && (await namesSource(value));
    const isText =
      (isPath && READS.test(value)) || (isPlain && wordsOf(value).some((word) => texts.has(word)));
    for (const [names, holds] of [
      [texts, isText],
      [paths, isPath && !isText],
    ] as const) {
      if (holds) names.add(name);
      else names.delete(name);
    }
  }
  // Go reports the line below the condition.
  const statement = code.slice(/^\s*if /.test(code.at(-2) ?? '') ? -2 : -1).join(' ');
  const subjects = [...texts].map((name) => String.raw`(?:string\()?${name}\b`);
  if (READS.test(statement) && (await namesSource(statement)))
    subjects.push(String.raw`(?:\w+\.)*${READS.source}(?:[^()]|\([^()]*\))*\)`);
  if (subjects.length === 0) return false;
  const subject = `(?:${subjects.join('|')})`;
  return new RegExp(
    [
      String.raw`\b(match|doesNotMatch|expect|Contains|assert(Not)?Regex|test)\((t, )?${subject}`,
      String.raw`(?<![\w.])${subject}\.(${SEARCHES})\(`,
      String.raw`\bin ${subject}|\b(assert(Not)?In|re\.search)\(.*, ${subject}`,
    ].join('|'),
  ).test(statement);
}

const STRING = /(["'`])(?:\\.|(?!\1)[^\\])*\1/g;
const wordsOf = (line: string): string[] => line.replace(STRING, '').match(/\w+/g) ?? [];
const callsIn = (line: string): string[] => line.replace(STRING, '').match(/\w+!?(?=\()/g) ?? [];

/** What the line's first strings may spell, joined, from the test's folder or any above it. */
function pathsIn(line: string, testFile: string): string[] {
  const parts = (line.match(STRING) ?? [])
    .map((text) => text.slice(1, -1))
    .filter((text) => /^[\w./-]+$/.test(text) && !/^(fs|path)$/.test(text));
  // A path below a variable may be the output of the code under test.
  if (parts.length === 0 || BELOW_A_VARIABLE.test(line)) return [];
  const folders = testFile.split('/').map((_, depth, all) => all.slice(0, depth).join('/'));
  const endings = line.includes('require.resolve(') ? ['', '.js', '.ts'] : [''];
  const spelled = parts
    .slice(0, 6)
    .flatMap((_, last) => endings.map((ending) => parts.slice(0, last + 1).join('/') + ending));
  return folders
    .flatMap((folder) => spelled.map((path) => posix.join(folder || '.', path)))
    .filter((path) => !path.startsWith('..'));
}
