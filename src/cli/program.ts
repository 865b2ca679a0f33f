import { Command } from 'commander';
import { version } from '../../package.json';
import { printableText } from '../core/util/wording';
import {
  addBaseFlag,
  addCheckFlags,
  addCommonFlags,
  addMessageFlag,
  addModelFlags,
  addStopHookFlag,
  addTurnFlag,
  type Flags,
} from './flags';
import { runs, show } from './history-commands';
import { check, demo, fix, resume, verify } from './run-commands';
import { redo, undo } from './undo-commands';

const EXAMPLES = `
Examples:
  proofloop demo                             see a run; needs no model
  proofloop fix "The exclude option has no effect" --model gpt-5
  proofloop fix "Dates are a day off" --base-url http://localhost:11434/v1 --model qwen3-coder
  proofloop resume --message "Look at the time zone"
  proofloop check --explain                  judge your uncommitted change; needs no model
  proofloop check --base main --markdown     a report for a pull request
  proofloop show --turn 3                    what the model saw, and got back

RUN defaults to the workspace's latest. "proofloop help <command>" lists a command's options.
Exit status: 0 verified, 1 not verified, 2 wrong usage or a busy workspace, 130 cancelled.`;

interface CommandSpec {
  usage: string;
  description: string;
  /** Besides those that every command takes. */
  flags?: ((command: Command) => void)[];
  /** Resolves to the exit status. */
  run: (flags: Flags, argument?: string) => Promise<number>;
}

const COMMANDS: CommandSpec[] = [
  {
    usage: 'fix <task>',
    description: 'make the change that the task asks for, and prove it',
    flags: [addModelFlags, addCheckFlags],
    run: fix,
  },
  {
    usage: 'resume [run]',
    description: 'go on with a stopped or crashed run, on a fresh budget',
    flags: [addMessageFlag, addModelFlags, addCheckFlags],
    run: resume,
  },
  {
    usage: 'verify [run]',
    description: "judge a run's changes on today's files, with no model",
    flags: [addCheckFlags],
    run: verify,
  },
  {
    usage: 'check',
    description: 'judge any change since a revision, with no model',
    flags: [addBaseFlag, addStopHookFlag, addCheckFlags],
    run: check,
  },
  { usage: 'undo [run]', description: "take a run's changes back, and keep your own", run: undo },
  { usage: 'redo [run]', description: 'reverse the last undo', run: redo },
  { usage: 'runs', description: "list the workspace's runs", run: runs },
  {
    usage: 'show [run]',
    description: 'show a run, or one turn of it',
    flags: [addTurnFlag],
    run: show,
  },
  {
    usage: 'demo',
    description: 'fix a temporary copy of a small example, with a scripted model if none is set',
    flags: [addModelFlags, addCheckFlags],
    run: demo,
  },
];

export function buildProgram(onStatus: (status: number) => void): Command {
  const program = new Command('proofloop')
    .description('A coding agent whose harness, not its model, decides when a change is done.')
    .version(version)
    .addHelpText('after', EXAMPLES)
    .showHelpAfterError('Run "proofloop help" for the usage.')
    .configureOutput({ outputError: (text, write) => write(printableText(text)) })
    .exitOverride();
  for (const { usage, description, flags = [], run } of COMMANDS) {
    const command = program.command(usage).description(description);
    addCommonFlags(command);
    for (const addFlags of flags) addFlags(command);
    command.action(async () => {
      const status = await run(command.opts<Flags>(), command.args[0]);
      onStatus(status);
    });
  }
  return program;
}
