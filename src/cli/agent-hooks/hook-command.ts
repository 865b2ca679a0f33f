// The command that a hook runs: how we write it, and how we know it again.
import { posix } from 'node:path';
import { type ShellSegment, splitCommand } from '../../core/util/shell-words';
import type { AgentName, Moment } from './agents';

const OUR_PROGRAM = /^(proofloop(@.+|\.cmd|\.exe)?|cli\.js)$/;
/** Around our command, these do nothing that the user would miss. */
const WRAPPING = ['cd', 'exit', 'true'];

export interface OurCommand {
  moment: Moment;
  /** The hook runs something of the user's too. */
  isShared: boolean;
  /** Where it starts a `cli.js` by its whole path, as an earlier install wrote it. */
  fixedLauncher?: string;
}

export function hookCommand(launcher: string, agent: AgentName, moment: Moment): string {
  const command = `${launcher} check --stop-hook --agent ${agent}`;
  return moment === 'start' ? `${command} --turn-start` : command;
}

/** Undefined for a command that does not run our hook. */
export function readOurCommand(command: string): OurCommand | undefined {
  // PowerShell's call operator.
  const segments = splitCommand(command.replace(/^&/, ' ')) ?? [];
  const ours = segments.find(runsOurHook);
  if (!ours) return undefined;
  const words = ours.words.map(({ text }) => text);
  const others = segments.filter((segment) => segment !== ours);
  const [, bundle] = ours.words;
  const wasInstalled = words.includes('--agent') && ours.words[0]?.start === 0;
  const isFixed = wasInstalled && bundle && /^(\/|\w:\/).*cli\.js$/.test(bundle.text);
  return {
    moment: words.includes('--turn-start') ? 'start' : 'stop',
    isShared: others.some(({ words: [program] }) => !WRAPPING.includes(program?.text ?? '')),
    fixedLauncher: isFixed ? command.slice(0, bundle.end) : undefined,
  };
}

function runsOurHook({ words }: ShellSegment): boolean {
  const texts = words.map(({ text }) => text);
  const check = texts.indexOf('check');
  const program = posix.basename(texts[check - 1]?.replaceAll('\\', '/') ?? '');
  return OUR_PROGRAM.test(program) && texts.includes('--stop-hook', check);
}
