import { posix, resolve } from 'node:path';
import picomatch from 'picomatch';
import { filesBelow, isFile } from '../../project';
import { readReports, watchReports } from './reports';
import type { Runner } from '../runner';

/** Any command, by the reports that the user says it writes. */
export const junitXml: Runner = {
  name: 'JUnit XML',
  overridesOthers: true,

  recognises: () => false,

  async launch(request) {
    const { root, junit } = request;
    if (junit === undefined) return undefined;
    const newReports = await watchReports(root, () => reportsMatching(root, junit));
    return {
      async read() {
        const paths = await newReports();
        const results = await readReports(paths, request);
        const gap =
          paths.length === 0
            ? `The command wrote no report that matches ${junit}; one from an earlier run does not count.`
            : results.gap;
        return { ...results, gap, starts: 1, isolatesFiles: false };
      },
    };
  },
};

/** The glob may also be a plain file, or a folder of reports. */
async function reportsMatching(root: string, junit: string): Promise<string[]> {
  const pattern = process.platform === 'win32' ? junit.replaceAll('\\', '/') : junit;
  if (await isFile(resolve(root, pattern))) return [pattern];
  const { base, glob } = picomatch.scan(pattern);
  const matches = picomatch(glob || '**/*.xml', { dot: true });
  const depth = glob === '' || glob.includes('**') ? Infinity : glob.split('/').length;
  const files = await filesBelow(
    resolve(root, base),
    (folder) => !folder.endsWith('node_modules') && folder.split('/').length < depth,
  );
  return files.filter((file) => matches(file)).map((file) => posix.join(base, file));
}
