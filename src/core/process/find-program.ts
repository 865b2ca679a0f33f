import { access, constants, stat } from 'node:fs/promises';
import { posix, win32 } from 'node:path';
import { withVariables } from './environment';
import { readVariable, type Platform } from './platform';

/** Where PATH has that program. `env` goes on top of our own environment. */
export async function findProgram(
  name: string,
  env: NodeJS.ProcessEnv = {},
): Promise<string | undefined> {
  for (const path of programCandidates(name, withVariables(process.env, env), process.platform)) {
    if (await isProgram(path)) return path;
  }
  return undefined;
}

/** Relative folders of PATH are left out: they would let the workspace supply the program. */
export function programCandidates(
  name: string,
  env: NodeJS.ProcessEnv,
  platform: Platform,
): string[] {
  const paths = platform === 'win32' ? win32 : posix;
  const names =
    platform === 'win32'
      ? withExtensions(name, readVariable(env, 'PATHEXT', platform) ?? '.COM;.EXE;.BAT;.CMD')
      : [name];
  if (paths.isAbsolute(name)) return names;
  return (readVariable(env, 'PATH', platform) ?? '')
    .split(paths.delimiter)
    .map((folder) => folder.replace(/^"(.*)"$/, '$1'))
    .filter((folder) => paths.isAbsolute(folder))
    .flatMap((folder) => names.map((file) => paths.join(folder, file)));
}

/** The bare name is no candidate: beside npm.cmd lies `npm`, a script that Windows cannot start. */
function withExtensions(name: string, pathExt: string): string[] {
  const extensions = pathExt.toLowerCase().split(';').filter(Boolean);
  return extensions.includes(win32.extname(name).toLowerCase())
    ? [name]
    : extensions.map((extension) => name + extension);
}

async function isProgram(path: string): Promise<boolean> {
  try {
    await access(path, constants.X_OK);
    return (await stat(path)).isFile();
  } catch {
    return false;
  }
}
