import { createHash } from 'node:crypto';
import { join } from 'node:path';
import { namesIn, readText } from '../../project';
import { type GoDeclarations, goDeclarations } from '../../syntax/go-declarations';

export interface Declaration {
  /** Absolute. */
  file: string;
  /** Unknown in a file that does not parse. */
  line?: number;
}

export interface PackageTests {
  /** The first test file of the package, if it has one. */
  firstFile?: string;
  /** Takes a name as Go reports it, such as `TestSuite/TestMethod/case`. */
  declarationOf(test: string): Declaration | undefined;
}

const TEST_FUNCTION = /^(Test|Example|Fuzz)/;
const TEST_LIKE_WORD = /(?:Test|Example|Fuzz)[\p{L}\p{N}_]*/gu;
const MOST_REMEMBERED_FILES = 20_000;

/** By a hash of the text: one verdict runs the same files several times, in several copies. */
const remembered = new Map<string, GoDeclarations>();

/** The test functions of a file, and the test methods of its suites. */
export async function testsDeclaredIn(text: string): Promise<GoDeclarations> {
  const key = createHash('sha256').update(text).digest('base64');
  const known = remembered.get(key);
  if (known) return known;

  const { functions, isComplete } = await goDeclarations(text);
  const tests = functions.filter(({ name, isMethod }) =>
    isMethod ? name.startsWith('Test') : TEST_FUNCTION.test(name),
  );
  // A slice of a string keeps the whole file in memory, and a clone does not.
  const declarations = structuredClone({ functions: tests, isComplete });
  if (remembered.size >= MOST_REMEMBERED_FILES) remembered.clear();
  remembered.set(key, declarations);
  return declarations;
}

/** Go names no file for a test, so the files that mention one of these tests are parsed. */
export async function findTests(folder: string, tests: string[]): Promise<PackageTests> {
  const wanted = new Set(tests.flatMap((test) => test.split('/', 2)));
  const names = (await namesIn(folder)).filter((name) => name.endsWith('_test.go'));
  const files = names.map((name) => join(folder, name));
  const functions = new Map<string, Declaration>();
  const methods = new Map<string, Declaration>();
  const mentionsInUnparsed = new Map<string, Declaration>();

  // Backwards, so that the first file to declare a name is the one that stays.
  for (const file of files.toReversed()) {
    const text = (await readText(file)) ?? '';
    const mentioned = (text.match(TEST_LIKE_WORD) ?? []).filter((word) => wanted.has(word));
    if (mentioned.length === 0) continue;
    const declared = await testsDeclaredIn(text);
    for (const { name, isMethod, line } of declared.functions.toReversed()) {
      const byName = isMethod ? methods : functions;
      byName.set(name, { file, line });
    }
    if (declared.isComplete) continue;
    for (const name of mentioned) mentionsInUnparsed.set(name, { file });
  }

  return {
    firstFile: files[0],
    declarationOf(test) {
      const [top = '', method = ''] = test.split('/');
      const inSuite = methods.get(method) ?? mentionsInUnparsed.get(method);
      return inSuite ?? functions.get(top) ?? mentionsInUnparsed.get(top);
    },
  };
}
