import { posix } from 'node:path';
import { filesBelow, holdsOwnFiles, memoized, readText } from '../../project';
import { isInside } from '../../util/paths';
import { relativePath } from '../failures';
import { classesIn, JVM_FILE } from './jvm-classes';
import type { JunitCase } from './cases';

/** Gives the file that declares a test case of this report, or '' where nothing tells. */
type FileFinder = (test: JunitCase, report: string) => Promise<string>;

const CODE_FILE = /\.(java|kt|scala|groovy|py|rb|php|cs|[cm]?[jt]sx?)$/;
const ON_TEST_SIDE = /(^|\/)test/;
const NAMESPACE_SEPARATOR = /[.\\]/;
const DEEPEST_NAMESPACE = 40;

/** Goes by the file that a report names, or else by the name of the test's class. */
export async function fileFinder(root: string): Promise<FileFinder> {
  // A Java package may be called `target` or `vendor`.
  const enters = (folder: string): boolean => holdsOwnFiles(folder) || folder.includes('src/test/');
  const files = (await filesBelow(root, enters)).filter((file) => CODE_FILE.test(file));
  const byStem = new Map<string, string[]>();
  for (const file of files) {
    const stem = posix.parse(file).name;
    const namesakes = byStem.get(stem) ?? [];
    namesakes.push(file);
    byStem.set(stem, namesakes);
  }

  function endingIn(path: string): string[] {
    const namesakes = byStem.get(posix.parse(path).name) ?? [];
    return namesakes.filter((file) => `/${file}`.endsWith(`/${path}`));
  }

  const filesOfClass = memoized(async (className): Promise<string[]> => {
    const [outerClass = ''] = className.split('$');
    const parts = outerClass.split(NAMESPACE_SEPARATOR, DEEPEST_NAMESPACE);
    // In Python, the last parts name classes inside the file.
    for (let length = parts.length; length > 0; length -= 1) {
      const path = `/${parts.slice(0, length).join('/')}`;
      const namesakes = byStem.get(parts[length - 1] ?? '') ?? [];
      const found = namesakes.filter((file) => `/${file}`.replace(CODE_FILE, '').endsWith(path));
      if (found.length > 0) return found;
    }
    return filesDeclaring(parts, root, files);
  });

  return async ({ file, className, suites, name }, report) => {
    const given = file && relativePath(root, file.replaceAll('\\', '/'));
    if (given && isInside(given)) return nearest(endingIn(given), report) ?? given;
    const named = [className, ...suites]
      .filter((text) => CODE_FILE.test(text))
      .flatMap((text) => endingIn(relativePath(root, text)));
    const candidates = named.length > 0 ? named : await filesOfClass(className || name);
    return nearest(candidates, report) ?? '';
  };
}

/** For a class that is not named like its file. Only files that mention it are parsed. */
async function filesDeclaring(
  nameParts: string[],
  root: string,
  files: string[],
): Promise<string[]> {
  const className = nameParts.at(-1) ?? '';
  if (className === '') return [];
  const packageFolder = nameParts.slice(0, -1).join('/');
  const inPackage = files
    .filter((file) => JVM_FILE.test(file) && ON_TEST_SIDE.test(file))
    .filter((file) => posix.dirname(file).endsWith(packageFolder));

  const declaring: string[] = [];
  const unparsed: string[] = [];
  for (const file of inPackage) {
    const text = (await readText(root, file)) ?? '';
    if (!text.includes(className)) continue;
    const classes = await classesIn(file, text);
    if (!classes) unparsed.push(file);
    else if (classes.some(({ name }) => name === className)) declaring.push(file);
  }
  return declaring.length > 0 ? declaring : unparsed;
}

/** Modules may repeat a name; a report lies in the module that it is about. */
function nearest(files: string[], report: string): string | undefined {
  const folders = report.split('/');
  const sharedDepth = (file: string): number =>
    file.split('/').findIndex((part, index) => part !== folders[index]);
  return files.toSorted((a, b) => sharedDepth(b) - sharedDepth(a) || a.length - b.length)[0];
}
