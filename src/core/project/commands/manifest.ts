import { posix } from 'node:path';
import picomatch from 'picomatch';
import * as z from 'zod';
import { namesIn } from '../folders';
import { isFile, readText } from '../project-files';
import { parseJson } from '../../util/json';

const strings = z.record(z.string(), z.string().catch('')).catch({});
const manifestSchema = z.object({
  name: z.string().catch(''),
  packageManager: z.string().catch(''),
  scripts: strings,
  dependencies: strings,
  devDependencies: strings,
  workspaces: z
    .union([
      z.array(z.string()),
      z.object({ packages: z.array(z.string()) }).transform(({ packages }) => packages),
    ])
    .catch([]),
});
export type Manifest = z.infer<typeof manifestSchema>;

const DEEPEST_PACKAGE = 4;

export async function readManifest(root: string, folder: string): Promise<Manifest | undefined> {
  return manifestSchema.safeParse(parseJson(await readText(root, folder, 'package.json'))).data;
}

/** The folders of a monorepo's packages, relative to the root. */
export async function workspaceFolders(root: string, folder: string): Promise<string[]> {
  const list =
    /^packages:.*\n((?:[ \t]*(?:[-#].*)?(?:\n|$))+)/m.exec(
      (await readText(root, folder, 'pnpm-workspace.yaml')) ?? '',
    )?.[1] ?? '';
  const ofPnpm = [...list.matchAll(/^[ \t]*- *['"]?([^'"#\s]+)/gm)].map(
    ([, pattern = '']) => pattern,
  );
  const patterns = [...((await readManifest(root, folder))?.workspaces ?? []), ...ofPnpm].filter(
    (pattern) => pattern.length > 1 && pattern.length < 200,
  );
  const excluded = picomatch(
    patterns.filter((pattern) => pattern.startsWith('!')).map((pattern) => pattern.slice(1)),
  );
  const found = await Promise.all(
    patterns
      .filter((pattern) => !pattern.startsWith('!'))
      .map((pattern) => packagesAt(root, folder, pattern.split('/'), 0)),
  );
  return [...new Set(found.flat())].filter(
    (path) => path !== folder && !excluded(posix.relative(folder, path)),
  );
}

async function packagesAt(
  root: string,
  folder: string,
  parts: string[],
  depth: number,
): Promise<string[]> {
  const [part, ...rest] = parts;
  if (part === undefined) return (await isFile(root, folder, 'package.json')) ? [folder] : [];
  if (part === '' || part === '.') return packagesAt(root, folder, rest, depth);
  if (depth > DEEPEST_PACKAGE) return [];
  const matches = picomatch(part);
  const names = (await namesIn(root, folder)).filter(
    (name) => name !== 'node_modules' && matches(name),
  );
  const below = await Promise.all(
    names.map((name) =>
      packagesAt(root, posix.join(folder, name), part === '**' ? parts : rest, depth + 1),
    ),
  );
  return [...(part === '**' ? await packagesAt(root, folder, rest, depth) : []), ...below.flat()];
}
