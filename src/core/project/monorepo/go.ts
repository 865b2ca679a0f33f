import { posix } from 'node:path';
import * as z from 'zod';
import { parseJsonAs } from '../../util/json';
import { pathWithin } from '../../util/paths';
import type { MonorepoReader, Package } from './monorepo';
import { singleCallOf } from './single-call';

const EVERY_PACKAGE = ['./...', 'work'];
/** With these, the command sees other imports, or other packages, than a plain listing does. */
const CHANGES_GRAPH = /^--?(tags|C|modfile|overlay)(=|$)/;
const BETWEEN_OBJECTS = /^\}\r?\n\{/gm;

const names = z.array(z.string()).default([]);
const packageSchema = z.object({
  ImportPath: z.string(),
  Dir: z.string(),
  Imports: names,
  TestImports: names,
  XTestImports: names,
  GoFiles: names,
  TestGoFiles: names,
  XTestGoFiles: names,
});

export const readGoPackages: MonorepoReader = async ({ root, testCommand, askTool }) => {
  const call = await singleCallOf(root, testCommand);
  if (call?.program !== 'go') return undefined;
  const { args } = call;
  const pattern = args.find((word) => EVERY_PACKAGE.includes(word));
  if (pattern === undefined) return undefined;
  if (args.some((word) => CHANGES_GRAPH.test(word))) return 'unreadable';

  const fields = Object.keys(packageSchema.shape).join(',');
  const text = await askTool(call.with(['list', `-json=${fields}`, pattern]));
  const asArray = text && `[${text.replace(BETWEEN_OBJECTS, '},{')}]`;
  const listed = parseJsonAs(z.array(packageSchema), asArray);
  if (!listed) return 'unreadable';
  if (listed.length < 2) return undefined;

  const packages: Package[] = [];
  for (const each of listed) {
    const folder = pathWithin(root, each.Dir);
    if (folder === undefined) return 'unreadable';
    const files = [...each.GoFiles, ...each.TestGoFiles, ...each.XTestGoFiles];
    packages.push({
      name: each.ImportPath,
      folder,
      dependencies: [...each.Imports, ...each.TestImports, ...each.XTestImports],
      files: files.map((name) => posix.join(folder, name)),
    });
  }
  return {
    packages,
    owns,
    narrow(selected) {
      const paths = selected.map(({ name }) => name);
      const narrowed = args.toSpliced(args.indexOf(pattern), 1, ...paths);
      return { command: call.replacedBy([call.with(narrowed)]) };
    },
  };
};

/** Any package's tests may read a file that is neither Go nor below `testdata`. */
function owns({ folder }: Package, path: string): boolean {
  const below = posix.relative(`/${folder}`, `/${path}`);
  if (below.startsWith('testdata/')) return folder !== '';
  return below.endsWith('.go') && !below.includes('/');
}
