import { posix } from 'node:path';
import { relativePath } from '../failures';
import { isInside } from '../../util/paths';
import { filesBelow, holdsOwnFiles, memoized } from '../../project/folders';
import { readText } from '../../project/project-files';
import type { JunitCase } from './xml';

const JVM_FILE = /\.(java|kt|scala|groovy)$/;
const CODE_FILE = /\.(java|kt|scala|groovy|py|rb|php|cs|[cm]?[jt]sx?)$/;

/** The names of the classes that a Java or Kotlin file declares at its top level. */
export function classesIn(text: string): string[] {
  return [...text.matchAll(/^(?:(?:public|final|abstract|open|internal)\s+)*class\s+(\w+)/gm)].map(
    (match) => match[1] ?? '',
  );
}

/** Finds the file that declares a test case, from what its report says or from its class's name. Empty where neither tells. */
export async function fileFinder(
  root: string,
): Promise<(test: JunitCase, report: string) => Promise<string>> {
  const files = (
    await filesBelow(root, (folder) => holdsOwnFiles(folder) || folder.includes('src/test/'))
  ).filter((file) => CODE_FILE.test(file));
  const byStem = new Map<string, string[]>();
  for (const file of files)
    byStem.set(posix.parse(file).name, [...(byStem.get(posix.parse(file).name) ?? []), file]);

  const endingIn = (path: string): string[] =>
    (byStem.get(posix.parse(path).name) ?? []).filter((file) => `/${file}`.endsWith(`/${path}`));
  const ofClass = memoized(async (className): Promise<string[]> => {
    const parts = (className.split('$')[0] ?? '').split(/[.\\]/, 40);
    for (let length = parts.length; length > 0; length -= 1) {
      const path = `/${parts.slice(0, length).join('/')}`;
      const found = (byStem.get(parts[length - 1] ?? '') ?? []).filter((file) =>
        `/${file}`.replace(CODE_FILE, '').endsWith(path),
      );
      if (found.length > 0) return found;
    }
    // A class need not be named like its file.
    const inPackage = files.filter(
      (file) =>
        JVM_FILE.test(file) &&
        posix.dirname(file).endsWith(parts.slice(0, -1).join('/')) &&
        /(^|\/)test/.test(file),
    );
    const declaring = await Promise.all(
      inPackage.map(async (file) =>
        classesIn((await readText(root, file)) ?? '').includes(parts.at(-1) ?? '') ? [file] : [],
      ),
    );
    return declaring.flat();
  });

  return async ({ file, className, suites, name }, report) => {
    const given = file && relativePath(root, file.replaceAll('\\', '/'));
    if (given && isInside(given)) return nearest(endingIn(given), report) ?? given;
    const named = [className, ...suites]
      .filter((text) => CODE_FILE.test(text))
      .flatMap((text) => endingIn(relativePath(root, text)));
    return nearest(named.length > 0 ? named : await ofClass(className || name), report) ?? '';
  };
}

/** Modules may repeat a name; a report lies in the module that it is about. */
function nearest(files: string[], report: string): string | undefined {
  const folders = report.split('/');
  const shared = (file: string): number =>
    file.split('/').findIndex((part, index) => part !== folders[index]);
  return files.toSorted((a, b) => shared(b) - shared(a) || a.length - b.length)[0];
}
