import { posix } from 'node:path';
import { quoteWord } from '../../util/shell-words';
import type { Invocation } from './invocation';
import { type Manifest, readManifest, workspaceFolders } from './manifest';
import { isYarnOrPnpm, parseScriptCall, type ScriptCall } from './script-call';

/** A command line that a program is going to run. */
export interface Script {
  command: string;
  folder: string;
  /** It may be left out. */
  optional?: boolean;
  /** The package script or make target that holds it. */
  name?: string;
}

/** A filter that is more than a name or a folder is the tool's to judge. */
const COMPLEX_FILTER = /[*![{^]|\.\.\./;

/** What a package manager or task runner is going to run, or `undefined` if this is neither. */
export async function packageScripts(
  root: string,
  invocation: Invocation,
): Promise<Script[] | undefined> {
  const call = parseScriptCall(invocation);
  if (!call) return undefined;

  const optional = call.wanted.some((filter) => COMPLEX_FILTER.test(filter));
  const scripts: Script[] = [];
  for (const folder of await foldersOf(root, call)) {
    const manifest = await readManifest(root, folder);
    if (!manifest) continue;
    if (!optional && !isWanted(call, manifest, folder)) continue;
    for (const script of commandsOf(manifest, call)) scripts.push({ ...script, folder, optional });
  }
  if (scripts.length > 0) return scripts;

  // `yarn jest` starts a program where there is no script of that name.
  const startsProgram =
    isYarnOrPnpm(invocation.program) && !call.everywhere && call.names[0] !== 'test';
  if (!startsProgram) return undefined;
  const command = [...call.names, ...call.args].map(quoteWord).join(' ');
  return [{ command, folder: call.folder }];
}

async function foldersOf(root: string, call: ScriptCall): Promise<string[]> {
  if (!call.everywhere) return [call.folder];
  const packages = await workspaceFolders(root, call.folder);
  return call.alsoRoot ? [call.folder, ...packages] : packages;
}

function isWanted({ wanted }: ScriptCall, { name }: Manifest, folder: string): boolean {
  if (wanted.length === 0 || wanted.includes(name)) return true;
  return wanted.some((path) => `${folder}/`.startsWith(posix.join(path, '/')));
}

function commandsOf({ scripts }: Manifest, call: ScriptCall): Pick<Script, 'name' | 'command'>[] {
  const names = call.names.flatMap((pattern) =>
    Object.keys(scripts).filter((name) => matchesName(pattern, name)),
  );
  return names.flatMap((name) => {
    const main = [scripts[name], ...call.args.map(quoteWord)].join(' ');
    const commands = [scripts[`pre${name}`] ?? '', main, scripts[`post${name}`] ?? ''];
    return commands.filter((command) => command !== '').map((command) => ({ name, command }));
  });
}

function matchesName(pattern: string, name: string): boolean {
  const [start = '', ...rest] = pattern.split('*');
  const end = rest.at(-1);
  if (end === undefined) return name === pattern;
  return name.startsWith(start) && name.endsWith(end);
}
