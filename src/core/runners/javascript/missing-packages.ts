import { join, posix } from 'node:path';
import { ancestorsOf, isFile, readManifest } from '../../project';

const MOST_NAMES = 20;
const NOT_FOUND =
  /(?:Cannot find (?:module|package)|Failed to (?:resolve import|load url)|Module|Preset) ['"]?/;
const PACKAGE_NAME = /(?:[^'"\n]{0,500}node_modules\/)?((?:@[\w.-]+\/)?\w[\w.-]*)/;
const PACKAGE_NOT_FOUND = new RegExp(NOT_FOUND.source + PACKAGE_NAME.source, 'g');

/** Names a package that the output misses, that a manifest declares, and that is not installed. */
export async function missingPackage(
  root: string,
  folders: string[],
  output: string,
): Promise<string | undefined> {
  const mentioned = Array.from(output.matchAll(PACKAGE_NOT_FOUND), ([, name = '']) => name);
  const names = [...new Set(mentioned)].slice(0, MOST_NAMES);
  if (names.length === 0) return undefined;

  const withAncestors = folders.flatMap((folder) => ancestorsOf(posix.join('.', folder)));
  for (const folder of new Set(withAncestors)) {
    const manifest = await readManifest(root, folder);
    const declared = { ...manifest?.dependencies, ...manifest?.devDependencies };
    for (const name of names) {
      if (!Object.hasOwn(declared, name)) continue;
      if (await isInstalled(name, join(root, folder))) continue;
      return `The package ${name} is declared in package.json but not installed.`;
    }
  }
  return undefined;
}

async function isInstalled(name: string, from: string): Promise<boolean> {
  for (const folder of ancestorsOf(from)) {
    if (await isFile(folder, 'node_modules', name, 'package.json')) return true;
  }
  return false;
}
