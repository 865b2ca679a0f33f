// Reads the command line of a package manager or task runner.
import { posix } from 'node:path';
import type { Invocation } from './invocation';

export interface ScriptCall {
  /** The scripts to run. May hold `*`. */
  names: string[];
  /** What is handed on to the scripts. */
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
const DOT_OR_TRAILING_SLASH = /^\.$|\/$/;

const MONOREPO_RUNNERS = ['turbo', 'lerna'];
const LIST_RUNNERS = ['npm-run-all', 'npm-run-all2', 'run-s', 'run-p'];
const SCRIPT_RUNNERS = ['npm', 'pnpm', 'yarn', ...MONOREPO_RUNNERS, ...LIST_RUNNERS];
const RUN_VERBS = ['run', 'run-script', 'workspaces', 'foreach'];
const INSTALL_VERBS = ['install', 'ci', 'i', 'add'];
const TEST_VERBS = ['test', 't', 'tst'];
const WORDS_BEFORE_NAME = ['run', 'workspace', 'workspaces', 'foreach'];

/** `undefined` for a command that runs no package script. */
export function parseScriptCall({ program, args, folder }: Invocation): ScriptCall | undefined {
  const call: ScriptCall = { names: [], args: [], folder, everywhere: false, wanted: [] };
  if (program === 'node') {
    if (args[0] !== '--run' || !args[1]) return undefined;
    return { ...call, names: [args[1]], args: args.slice(3) };
  }
  const isBunRun = program === 'bun' && args[0] === 'run';
  if (!SCRIPT_RUNNERS.includes(program) && !isBunRun) return undefined;

  const words = takeOptions(program, args, call);
  if (LIST_RUNNERS.includes(program)) {
    return { ...call, names: words.map((word) => word.split(' ')[0] ?? '') };
  }
  if (words[0] === 'workspace') {
    call.everywhere = true;
    call.wanted = words.slice(1, 2);
    words.splice(0, 2);
  }
  if (words[0] === 'workspaces' || MONOREPO_RUNNERS.includes(program)) call.everywhere = true;

  const hasRunVerb = RUN_VERBS.includes(words[0] ?? '');
  while (RUN_VERBS.includes(words[0] ?? '')) words.shift();
  const [name, ...rest] = words;
  if (name === undefined || INSTALL_VERBS.includes(name)) return undefined;
  if (program === 'turbo') return { ...call, names: words };

  const isTestVerb = !hasRunVerb && TEST_VERBS.includes(name);
  if (program === 'npm' && !hasRunVerb && !isTestVerb) return undefined;
  return { ...call, names: [isTestVerb ? 'test' : name], args: [...rest, ...call.args] };
}

export function isYarnOrPnpm(program: string): boolean {
  return program === 'yarn' || program === 'pnpm';
}

/** Fills in what the options say, and returns the other words. */
function takeOptions(program: string, args: string[], call: ScriptCall): string[] {
  const words: string[] = [];
  const rest = [...args];
  for (let word = rest.shift(); word !== undefined; word = rest.shift()) {
    // These two hand all that follows the script's name to the script.
    const isForScript = isYarnOrPnpm(program) && hasScriptName(words);
    if (word === '--' || isForScript) {
      call.args = word === '--' ? rest : [word, ...rest];
      break;
    }
    const [option = '', attached] = word.split('=');
    const takeValue = (): string => attached ?? rest.shift() ?? '';
    if (!word.startsWith('-')) words.push(word);
    else if (FOLDER_OPTION.test(option)) call.folder = folderBelow(call.folder, takeValue());
    else if (PACKAGE_OPTION.test(option) || (option === '-w' && program === 'npm')) {
      call.everywhere = true;
      call.wanted.push(takeValue());
    } else if (EVERYWHERE_OPTION.test(option)) call.everywhere = true;
    else if (option === '--include-workspace-root') call.alsoRoot = true;
    else if (VALUED_OPTION.test(option)) takeValue();
  }
  return words;
}

function hasScriptName(words: string[]): boolean {
  const names = words.filter((word) => !WORDS_BEFORE_NAME.includes(word));
  const packageNames = words[0] === 'workspace' ? 1 : 0;
  return names.length > packageNames;
}

/** Relative to the root, which is the empty path. */
export function folderBelow(folder: string, path: string): string {
  return posix.join(folder, path, '.').replace(DOT_OR_TRAILING_SLASH, '');
}
