// Whether a run failed for want of what a build makes.
import { realpath } from 'node:fs/promises';
import { isAbsolute, join, posix } from 'node:path';
import { complaintsOf } from '../checks';
import type { TestReport } from '../domain/tests';
import { isFile, readManifest, textsIn, workspacePackages } from '../project';
import { isInside, pathWithin } from '../util/paths';
import { literalPattern } from '../util/patterns';
import type { ScratchCopy, Workspace } from '../workspace';

const MOST_NAMES = 50;
const QUOTED_OR_PATH = /['"`]([^'"`\n]+)['"`]|([^\s'"`]*\/[^\s'"`:]+)/g;
const OUTPUT_FOLDER = /(^|\/)(dist|build|out|lib|esm?|cjs|generated)(\/|$)/;
const LEADING_DOTS = /^(\.{1,2}(\/|$))+/;
const IN_PACKAGE = /^(.*node_modules\/(?:@[^/]+\/)?[^/]+)(.*)/;

export async function lacksOutput(
  report: TestReport,
  copy: ScratchCopy,
  workspace: Workspace,
): Promise<boolean> {
  const names = missedNames(report);
  for (const name of names) {
    const path = await pathOf(name, copy.root);
    if (path === undefined || (await isFile(copy.root, path))) continue;
    if (copy.outputLeftOut.some((output) => mayLeadTo(path, output))) return true;
    // Nobody may have built the workspace yet.
    if (OUTPUT_FOLDER.test(path) && (await workspace.isIgnored(`${path}/index.js`))) return true;
  }
  return names.length > 0 && missesOwnPackage(names, copy.root, workspace);
}

function missedNames(report: TestReport): string[] {
  const matches = complaintsOf(report).flatMap((line) => [...line.matchAll(QUOTED_OR_PATH)]);
  const names = matches.map(([, inQuotes, bare]) => (inQuotes ?? bare ?? '').replaceAll('\\', '/'));
  return [...new Set(names)].slice(0, MOST_NAMES);
}

/** From the root, as far as that can be told. `undefined` for a file of an installed package. */
async function pathOf(name: string, root: string): Promise<string | undefined> {
  const path = isAbsolute(name)
    ? pathWithin(root, name)
    : posix.normalize(name).replace(LEADING_DOTS, '');
  if (!path) return undefined;
  const [, folder, rest = ''] = IN_PACKAGE.exec(path) ?? [];
  if (folder === undefined) return path;

  const target = await realpath(join(root, folder)).catch(() => undefined);
  const ownFolder = target && pathWithin(root, target);
  if (ownFolder === undefined || ownFolder.includes('node_modules')) return undefined;
  return posix.join('.', ownFolder, rest);
}

/** An import starts from a folder that we do not know, and may leave the ending out. */
function mayLeadTo(path: string, output: string): boolean {
  const name = literalPattern(posix.parse(output).name);
  return new RegExp(`(^|/)${name}([./]|$)`).test(path);
}

/** Some runners name only the package whose entry they did not find. */
async function missesOwnPackage(
  names: string[],
  root: string,
  workspace: Workspace,
): Promise<boolean> {
  const ofRoot = await readManifest(root, '');
  const packages = (await workspacePackages(root)) ?? [];
  if (ofRoot) packages.push({ folder: '', manifest: ofRoot });

  for (const { folder, manifest } of packages) {
    const isMissed = names.some(
      (name) => `${name}/`.startsWith(`${manifest.name}/`) || namesOwnFolder(name, root, folder),
    );
    if (!isMissed) continue;
    const exported = textsIn(manifest.exports).filter((text) => text.startsWith('./'));
    for (const entry of manifest.main ? [manifest.main, ...exported] : exported) {
      const path = posix.join(folder, entry);
      if (!isInside(path) || (await isFile(root, path))) continue;
      if (await workspace.isIgnored(path)) return true;
    }
  }
  return false;
}

function namesOwnFolder(name: string, root: string, folder: string): boolean {
  if (isAbsolute(name)) return pathWithin(root, name) === folder;
  return name === folder || name.replace(LEADING_DOTS, '') === '';
}
