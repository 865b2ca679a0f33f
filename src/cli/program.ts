import { Command, Option } from 'commander';
import { version } from '../../package.json';
import { redo, runs, show, undo } from './history-commands';
import { addCheckFlags, addCommonFlags, addModelFlags, count, type Flags } from './flags';
import { check, demo, fix, resume, verify } from './run-commands';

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

type Handler = (argument: string | undefined, flags: Flags) => Promise<number>;

export function buildProgram(onStatus: (status: number) => void): Command {
  const program = new Command('proofloop')
    .description('A coding agent whose harness, not its model, decides when a fix is done.')
    .version(version)
    .addHelpText('after', EXAMPLES)
    .showHelpAfterError('Run "proofloop help" for the usage.')
    .exitOverride();
  const add = (
    usage: string,
    description: string,
    handler: Handler,
    ...flagSets: ((command: Command) => Command)[]
  ): Command => {
    const command = addCommonFlags(program.command(usage).description(description));
    for (const addFlags of flagSets) addFlags(command);
    return command
      .optionsGroup('Options:')
      .action(async () => onStatus(await handler(command.args[0], command.opts<Flags>())));
  };

  add('fix <task>', 'fix a bug, and prove it', fix, addModelFlags, addCheckFlags);
  add(
    'resume [run]',
    'go on with a stopped or crashed run, on a fresh budget',
    resume,
    addModelFlags,
    addCheckFlags,
  ).option('--message <text>', 'an answer or a correction for the model');
  add(
    'verify [run]',
    "judge a run's changes on today's files, with no model",
    verify,
    addCheckFlags,
  );
  add('check', 'judge any change since a revision, with no model', check, addCheckFlags)
    .option('--base <revision>', 'what the change is measured from', 'HEAD')
    .addOption(
      new Option(
        '--stop-hook',
        "answer another coding agent's stop hook, whose input is on stdin",
      ).conflicts(['json', 'markdown']),
    );
  add('undo [run]', "take a run's changes back, and keep your own", undo);
  add('redo [run]', 'reverse the last undo', redo);
  add('runs', "list the workspace's runs", runs);
  add('show [run]', 'show a run, or one turn of it', show).option(
    '--turn <n>',
    'what the model saw and got back in that turn',
    count,
  );
  add(
    'demo',
    'fix a temporary copy of a small example, with a scripted model if none is set',
    demo,
    addModelFlags,
    addCheckFlags,
  );
  return program;
}
