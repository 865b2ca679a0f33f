import { Command } from 'commander';
import { version } from '../../package.json';
import { printableText } from '../core/util/wording';
import { AGENT_NAMES } from './agent-hooks/agents';
import { hook } from './agent-hooks/install';
import { diff } from './diff-command';
import {
  addAcceptPlanFlag,
  addAdoptionFlag,
  addBaseFlag,
  addCheckFlags,
  addCommonFlags,
  addConversationFlags,
  addFollowUpFlag,
  addMeasuringFlags,
  addMessageFlag,
  addModelFlags,
  addPlanFlags,
  addStopHookFlag,
  addToTurnFlag,
  addTurnFlag,
  type Flags,
} from './flags';
import { action } from './github/action';
import { runs, show } from './history-commands';
import { serveMcp } from './mcp-command';
import { secondOpinion } from './opinion-command';
import { ask, check, demo, fix, resume, verify } from './run-commands';
import { redo, undo } from './undo-commands';
import { withUserOptions } from './user-options';
import { readUserOptions } from './user-options-file';

const EXAMPLES = `
Examples:
  proofloop demo                             see a run; needs no model
  proofloop fix "The exclude option has no effect" --model gpt-5
  proofloop fix "Dates are a day off" --base-url http://localhost:11434/v1 --model qwen3-coder
  proofloop ask "Where is the exclude option read?"
  proofloop resume --message "Look at the time zone"
  proofloop check --explain                  judge your uncommitted change; needs no model
  proofloop check --base main --markdown     a report for a pull request
  proofloop hook install claude              judge Claude Code's work each time it stops
  proofloop diff > fix.patch                 the latest fix's changes alone
  proofloop show --turn 3                    what the model saw, and got back

RUN defaults to the workspace's latest. "proofloop help <command>" lists a command's options.
Exit status: 0 verified (ask: answered), 1 not verified, 2 wrong usage or a busy workspace, 130 cancelled.`;

interface CommandSpec {
  usage: string;
  description: string;
  /** Besides those that every command takes. */
  flags?: ((command: Command) => void)[];
  /** It starts from a run's own options, which come before the user's usual ones. */
  continuesRun?: boolean;
  /** Resolves to the exit status. */
  run: (flags: Flags, ...args: string[]) => Promise<number>;
}

const GROUPS_WITH_USER_OPTIONS = [addCheckFlags, addMeasuringFlags, addModelFlags];

const COMMANDS: CommandSpec[] = [
  {
    usage: 'fix <task>',
    description: 'make the change that the task asks for, and prove it',
    flags: [addPlanFlags, addModelFlags, addConversationFlags, addCheckFlags],
    run: fix,
  },
  {
    usage: 'ask <question>',
    description: 'answer a question about the project; changes nothing, and runs no test',
    flags: [addFollowUpFlag, addModelFlags],
    run: ask,
  },
  {
    usage: 'resume [run]',
    description: 'go on with a stopped or crashed run, on a fresh budget',
    flags: [addMessageFlag, addAcceptPlanFlag, addModelFlags, addConversationFlags, addCheckFlags],
    continuesRun: true,
    run: resume,
  },
  {
    usage: 'verify [run]',
    description: "judge a run's changes on today's files, with no model",
    flags: [addCheckFlags],
    continuesRun: true,
    run: verify,
  },
  {
    usage: 'check',
    description: 'judge any change since a revision, with no model',
    flags: [addBaseFlag, addStopHookFlag, addCheckFlags],
    run: check,
  },
  {
    usage: 'hook <install|uninstall> <agent>',
    description: `have another agent's work judged when it stops: ${AGENT_NAMES.join(', ')}`,
    run: hook,
  },
  {
    usage: 'mcp',
    description: 'serve check to other agents, as an MCP server on standard input and output',
    flags: [addBaseFlag, addMeasuringFlags],
    run: serveMcp,
  },
  { usage: 'action', description: 'check a pull request, as the GitHub Action does', run: action },
  { usage: 'diff [run]', description: "print a run's changes alone, for git apply", run: diff },
  {
    usage: 'second-opinion [run]',
    description: 'print the tests that a second opinion wrote',
    flags: [addAdoptionFlag],
    run: secondOpinion,
  },
  {
    usage: 'undo [run]',
    description: "take a run's changes back, and keep your own",
    flags: [addToTurnFlag],
    run: undo,
  },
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
    flags: [addPlanFlags, addModelFlags, addConversationFlags, addCheckFlags],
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
  for (const spec of COMMANDS) {
    const { usage, description, flags = [], run } = spec;
    const command = program.command(usage).description(description);
    addCommonFlags(command);
    const takesUserOptions = flags.some((group) => GROUPS_WITH_USER_OPTIONS.includes(group));
    if (takesUserOptions) command.option('--no-config', 'ignore the file of your usual options');
    for (const addFlags of flags) addFlags(command);
    command.action(async () => {
      const given = takesUserOptions ? await flagsOf(command, spec) : command.opts<Flags>();
      const status = await run(given, ...command.args);
      onStatus(status);
    });
  }
  return program;
}

async function flagsOf(command: Command, { continuesRun }: CommandSpec): Promise<Flags> {
  const given = command.opts<Flags>();
  if (given.config === false) return given;
  const allOptions = command.parent?.commands.flatMap(({ options }) => options) ?? [];
  const fromFile = await readUserOptions(given.cwd, allOptions);
  const merged: Flags = { ...given, ...withUserOptions(command, fromFile, process.env) };
  const usual = { ...merged, mcpConfig: given.mcpConfig, usualMcpConfig: merged.mcpConfig };
  if (!continuesRun) return usual;
  // No run stores these.
  const { explain, explainSeconds, followUp, usualMcpConfig } = usual;
  return { ...given, explain, explainSeconds, followUp, usualMcpConfig, usual };
}
