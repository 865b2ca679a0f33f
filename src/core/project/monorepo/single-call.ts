// A test command can be narrowed if it comes down to one call of a tool that takes packages.
import { quoteArgument, withForwardSlashes } from '../../process';
import { splitCommand } from '../../util/shell-words';
import type { Invocation } from '../commands/invocation';
import { programIndex, programOf } from '../commands/launchers';
import { readManifest } from '../commands/manifest';
import { packageManagerOf, PROGRAM_LAUNCHERS } from '../commands/package-manager';
import { parseScriptCall } from '../commands/script-call';

export interface SingleCall extends Invocation {
  /** This one call, with other arguments. */
  with(args: string[]): string;
  /** A command that runs these in place of the call, between the hooks of its script. */
  replacedBy(commands: string[]): string;
}

const PACKAGE_MANAGERS = ['npm', 'pnpm', 'yarn'];
/** A package script finds these on its PATH, and a command of ours does not. */
const INSTALLED_TOOLS = ['turbo', 'nx', 'lerna'];

/** The command itself, or the script of the root that it starts. */
export async function singleCallOf(root: string, command: string): Promise<SingleCall | undefined> {
  const direct = parseCall(command);
  const name = direct && rootScriptOf(direct);
  const scripts = (await readManifest(root, ''))?.scripts ?? {};
  const text = name && scripts[name];
  if (!text) return direct;

  const manager = await packageManagerOf(root);
  const call = parseCall(text, PROGRAM_LAUNCHERS[manager]);
  const hook = (hookName: string): string[] =>
    scripts[hookName] ? [`${manager} run ${quoteArgument(hookName)}`] : [];
  const replacedBy = (commands: string[]): string =>
    [...hook(`pre${name}`), ...commands, ...hook(`post${name}`)].join(' && ');
  return call && { ...call, replacedBy };
}

function rootScriptOf(invocation: Invocation): string | undefined {
  if (!PACKAGE_MANAGERS.includes(invocation.program)) return undefined;
  const call = parseScriptCall(invocation);
  const isPlain = call && !call.everywhere && call.folder === '' && call.args.length === 0;
  return isPlain ? call.names[0] : undefined;
}

/** `launcher` is given for the text of a package script. */
function parseCall(command: string, launcher?: string): SingleCall | undefined {
  const [segment, ...others] = splitCommand(withForwardSlashes(command)) ?? [];
  if (!segment || others.length > 0 || segment.redirections.length > 0) return undefined;
  const { words } = segment;
  if (words.some(({ expands }) => expands)) return undefined;
  const at = programIndex(words.map(({ text }) => text));
  const programWord = words[at];
  if (!programWord) return undefined;

  const program = programOf(programWord.text);
  const start = words[0]?.start ?? 0;
  const needsLauncher = launcher !== undefined && (at > 0 || INSTALLED_TOOLS.includes(program));
  const hasLauncher = ['npx', ...PACKAGE_MANAGERS].includes(words[0]?.text ?? '');
  const variables = command.slice(0, start);
  const launch = needsLauncher && !hasLauncher ? `${launcher} ` : '';
  const head = variables + launch + command.slice(start, programWord.end);
  return {
    program,
    args: words.slice(at + 1).map(({ text }) => text),
    folder: '',
    direct: true,
    with: (args) => [head, ...args.map((word) => quoteArgument(word))].join(' '),
    replacedBy: (commands) => commands.join(' && '),
  };
}

/** Options go before a `--`, after which all is for the scripts. */
export function withOptions(args: string[], options: string[]): string[] {
  const end = args.includes('--') ? args.indexOf('--') : args.length;
  return args.toSpliced(end, 0, ...options);
}
