import { join, posix } from 'node:path';
import { readManifest } from '../../project/commands/manifest';
import { ancestorsOf, findAsync } from '../../project/folders';
import { isFile } from '../../project/project-files';

const NOT_FOUND =
  /(?:Cannot find (?:module|package)|Failed to (?:resolve import|load url)|Module|Preset) ['"]?(?:[^'"\n]{0,500}node_modules\/)?((?:@[\w.-]+\/)?\w[\w.-]*)/g;

/** A package that the text says was not found, that a manifest declares, and that is in fact not installed. */
export async function missingPackage(
  root: string,
  folders: string[],
  text: string,
): Promise<string | undefined> {
  const names = [...new Set([...text.matchAll(NOT_FOUND)].map(([, name = '']) => name))].slice(
    0,
    20,
  );
  if (names.length === 0) return undefined;
  for (const folder of new Set(folders.flatMap((start) => ancestorsOf(posix.join('.', start))))) {
    const { dependencies, devDependencies } = (await readManifest(root, folder)) ?? {};
    for (const name of names.filter((candidate) =>
      Object.hasOwn({ ...dependencies, ...devDependencies }, candidate),
    )) {
      if (
        !(await findAsync(ancestorsOf(join(root, folder)), (above) =>
          isFile(above, 'node_modules', name, 'package.json'),
        ))
      )
        return name;
    }
  }
  return undefined;
}
