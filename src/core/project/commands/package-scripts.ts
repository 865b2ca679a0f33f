import { posix } from 'node:path';
import { quoteWord } from '../../util/shell-words';
import type { Invocation } from './invocation';
import { type Manifest, readManifest, workspaceFolders } from './manifest';

/** A command line that a program is going to run. */
export interface Script {
  command: string;
  folder: string;
  /** It may be left out. */
  optional?: boolean;
  /** The package script or make target that holds it. */
  name?: string;
}

interface ScriptCall {
  /** May hold `*`. */
  names: string[];
  args: string[];
  folder: string;
  /** In each package of the monorepo, or only in those that `wanted` names. */
  everywhere: boolean;
  wanted: string[];
  alsoRoot?: boolean;
}

const FOLDER_OPTION = /^(--prefix|--cwd|--dir|-C)$/;
const PACKAGE_OPTION = /^(--workspace|--filter|-F|--scope|--projects?)$/;
const VALUED_OPTION =
  /^(--(workspace-concurrency|concurrency|loglevel|reporter|max-parallel|jobs))$/;
const EVERYWHERE_OPTION = /^(-ws|--workspaces|-r|--recursive)$/;

/** What a package manager or task runner is going to run, or `undefined` if this is neither. */
export async function packageScripts(
  root: string,
  invocation: Invocation,
): Promise<Script[] | undefined> {
  const call = parseCall(invocation);
  if (!call) return undefined;
  const scripts: Script[] = [];
  const folders = call.everywhere
    ? [...(call.alsoRoot ? [call.folder] : []), ...(await workspaceFolders(root, call.folder))]
    : [call.folder];
  // A filter that is more than a name or a folder is the tool's to judge.
  const optional = call.wanted.some((wanted) => /[*![{^]|\.\.\./.test(wanted));
  for (const folder of folders) {
    const manifest = await readManifest(root, folder);
    const isWanted =
      optional ||
      call.wanted.length === 0 ||
      call.wanted.some(
        (wanted) => wanted === manifest?.name || `${folder}/`.startsWith(posix.join(wanted, '/')),
      );
    if (manifest && isWanted)
      scripts.push(
        ...commandsOf(manifest, call).map((script) => ({ ...script, folder, optional })),
      );
  }
  if (scripts.length > 0) return scripts;
  // `yarn jest` starts a program where there is no script of that name.
  const startsProgram =
    /^(yarn|pnpm)$/.test(invocation.program) && !call.everywhere && call.names[0] !== 'test';
  return startsProgram
    ? [{ command: [...call.names, ...call.args].map(quoteWord).join(' '), folder: call.folder }]
    : undefined;
}

function commandsOf(
  { scripts }: Manifest,
  { names, args }: ScriptCall,
): Pick<Script, 'name' | 'command'>[] {
  const matching = (pattern: string): string[] => {
    const [start = '', ...rest] = pattern.split('*');
    return Object.keys(scripts).filter((name) =>
      rest.length === 0
        ? name === start
        : name.startsWith(start) && name.endsWith(rest.at(-1) ?? ''),
    );
  };
  return names.flatMap(matching).flatMap((name) => {
    const commands = [
      scripts[`pre${name}`],
      [scripts[name], ...args.map(quoteWord)].join(' '),
      scripts[`post${name}`],
    ];
    return commands.flatMap((command) => (command ? [{ name, command }] : []));
  });
}

function parseCall({ program, args, folder }: Invocation): ScriptCall | undefined {
  const call: ScriptCall = { names: [], args: [], folder, everywhere: false, wanted: [] };
  if (program === 'node')
    return args[0] === '--run' && args[1]
      ? { ...call, names: [args[1]], args: args.slice(3) }
      : undefined;
  if (
    !/^(npm|pnpm|yarn|turbo|lerna|npm-run-all2?|run-[sp])$/.test(program) &&
    !(program === 'bun' && args[0] === 'run')
  )
    return undefined;
  const words = takeOptions(program, args, call);
  if (/run-/.test(program))
    return { ...call, names: words.map((word) => word.split(' ')[0] ?? '') };
  if (words[0] === 'workspace')
    Object.assign(call, { everywhere: true, wanted: words.splice(0, 2).slice(1) });
  if (words[0] === 'workspaces' || program === 'turbo' || program === 'lerna')
    call.everywhere = true;
  const isVerb = (word = ''): boolean => /^(run|run-script|workspaces|foreach)$/.test(word);
  const isExplicit = isVerb(words[0]);
  while (isVerb(words[0])) words.shift();
  const [name, ...rest] = words;
  if (name === undefined || /^(install|ci|i|add)$/.test(name)) return undefined;
  if (program === 'npm' && !isExplicit && !/^(test|t|tst)$/.test(name)) return undefined;
  return program === 'turbo'
    ? { ...call, names: words }
    : {
        ...call,
        names: [/^(t|tst)$/.test(name) && !isExplicit ? 'test' : name],
        args: [...rest, ...call.args],
      };
}

/** Fills in what the options say, and returns the other words. yarn and pnpm hand all that follows the script's name to the script. */
function takeOptions(program: string, args: string[], call: ScriptCall): string[] {
  const words: string[] = [];
  const rest = [...args];
  for (let word = rest.shift(); word !== undefined; word = rest.shift()) {
    const isPastName =
      /^(yarn|pnpm)$/.test(program) &&
      words.filter((each) => !/^(run|workspaces?|foreach)$/.test(each)).length >
        (words[0] === 'workspace' ? 1 : 0);
    if (word === '--' || isPastName) {
      call.args = word === '--' ? rest : [word, ...rest];
      break;
    }
    const [option = '', given] = word.split('=');
    const value = (): string => given ?? rest.shift() ?? '';
    if (!word.startsWith('-')) words.push(word);
    else if (FOLDER_OPTION.test(option)) call.folder = folderBelow(call.folder, value());
    else if (PACKAGE_OPTION.test(option) || (option === '-w' && program === 'npm'))
      Object.assign(call, { everywhere: true, wanted: [...call.wanted, value()] });
    else if (EVERYWHERE_OPTION.test(option)) call.everywhere = true;
    else if (option === '--include-workspace-root') call.alsoRoot = true;
    else if (VALUED_OPTION.test(option)) value();
  }
  return words;
}

export function folderBelow(folder: string, path: string): string {
  return posix.join(folder, path, '.').replace(/^\.$|\/$/, '');
}
