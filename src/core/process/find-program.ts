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
  const names = platform === 'win32' ? windowsFileNames(name, env) : [name];
  if (paths.isAbsolute(name)) return names;
  const searchPath = readVariable(env, 'PATH', platform) ?? '';
  const folders = searchPath.split(paths.delimiter).map(withoutQuotes);
  return folders
    .filter((folder) => paths.isAbsolute(folder))
    .flatMap((folder) => names.map((file) => paths.join(folder, file)));
}

function withoutQuotes(folder: string): string {
  return folder.replace(/^"(.*)"$/, '$1');
}

/** The bare name is no candidate: beside npm.cmd lies `npm`, a script that Windows cannot start. */
function windowsFileNames(name: string, env: NodeJS.ProcessEnv): string[] {
  const pathExt = readVariable(env, 'PATHEXT', 'win32') ?? '.COM;.EXE;.BAT;.CMD';
  const extensions = pathExt.toLowerCase().split(';').filter(Boolean);
  if (extensions.includes(win32.extname(name).toLowerCase())) return [name];
  return extensions.map((extension) => name + extension);
}

async function isProgram(path: string): Promise<boolean> {
  try {
    await access(path, constants.X_OK);
    return (await stat(path)).isFile();
  } catch {
    return false;
  }
}
