import { posix } from 'node:path';
import picomatch from 'picomatch';
import * as z from 'zod';
import { parseJsonAs } from '../../util/json';
import { namesIn } from '../folders';
import { isFile, readText } from '../project-files';
import { parseYaml } from '../yaml';

const strings = z.record(z.string(), z.string().catch('')).catch({});
const manifestSchema = z.object({
  name: z.string().catch(''),
  version: z.string().optional().catch(undefined),
  packageManager: z.string().catch(''),
  main: z.string().catch(''),
  exports: z.unknown().optional(),
  scripts: strings,
  dependencies: strings,
  devDependencies: strings,
  peerDependencies: strings,
  optionalDependencies: strings,
  workspaces: z
    .union([
      z.array(z.string()),
      z.object({ packages: z.array(z.string()) }).transform(({ packages }) => packages),
    ])
    .catch([]),
});
export type Manifest = z.infer<typeof manifestSchema>;

const pnpmWorkspaceSchema = z.object({ packages: z.array(z.string().catch('')) });

/** A folder is relative to the root. */
export interface WorkspacePackage {
  folder: string;
  manifest: Manifest;
}

const DEEPEST_PACKAGE = 4;
const LONGEST_PATTERN = 200;

export async function readManifest(root: string, folder: string): Promise<Manifest | undefined> {
  return parseJsonAs(manifestSchema, await readText(root, folder, 'package.json'));
}

/** A text that does not parse declares nothing. */
export function parseManifest(text: string): Manifest {
  return parseJsonAs(manifestSchema, text) ?? manifestSchema.parse({});
}

/** The range of every package that it declares, for any use. */
export function everyRangeIn(manifest: Manifest): Record<string, string> {
  const { dependencies, optionalDependencies, peerDependencies, devDependencies } = manifest;
  return { ...dependencies, ...optionalDependencies, ...peerDependencies, ...devDependencies };
}

/** `undefined` if a manifest does not parse. */
export async function workspacePackages(root: string): Promise<WorkspacePackage[] | undefined> {
  const packages: WorkspacePackage[] = [];
  for (const folder of await workspaceFolders(root, '')) {
    const manifest = await readManifest(root, folder);
    if (!manifest) return undefined;
    packages.push({ folder, manifest });
  }
  return packages;
}

/** The folders of a monorepo's packages, relative to the root. */
export async function workspaceFolders(root: string, folder: string): Promise<string[]> {
  const manifest = await readManifest(root, folder);
  const declared = [...(manifest?.workspaces ?? []), ...(await pnpmPatterns(root, folder))];
  const patterns = declared.filter(
    (pattern) => pattern !== '!' && pattern.length < LONGEST_PATTERN,
  );
  const included = patterns.filter((pattern) => !pattern.startsWith('!'));
  const excluded = patterns.filter((pattern) => pattern.startsWith('!'));
  const isExcluded = picomatch(excluded.map((pattern) => pattern.slice(1)));

  const found = await Promise.all(
    included.map((pattern) => packagesAt(root, folder, pattern.split('/'), 0)),
  );
  return [...new Set(found.flat())].filter(
    (path) => path !== folder && !isExcluded(posix.relative(folder, path)),
  );
}

async function pnpmPatterns(root: string, folder: string): Promise<string[]> {
  const text = await readText(root, folder, 'pnpm-workspace.yaml');
  if (text === undefined) return [];
  // pnpm names a fault of the file when it runs.
  return pnpmWorkspaceSchema.safeParse(await parseYaml(text)).data?.packages ?? [];
}

/** The packages below a folder that match what is left of a pattern. */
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

  const isAnyDepth = part === '**';
  const matches = picomatch(part);
  const names = await namesIn(root, folder);
  const below = await Promise.all(
    names
      .filter((name) => name !== 'node_modules' && matches(name))
      .map((name) =>
        packagesAt(root, posix.join(folder, name), isAnyDepth ? parts : rest, depth + 1),
      ),
  );
  const here = isAnyDepth ? await packagesAt(root, folder, rest, depth) : [];
  return [...here, ...below.flat()];
}
