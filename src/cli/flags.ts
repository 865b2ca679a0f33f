import { resolve } from 'node:path';
import { type Command, Option } from 'commander';
import { PROOF_CHECK } from '../core/domain/checks';
import { reasoningLevelSchema } from '../core/domain/model';
import { kindNameSchema, type RunOptions, sandboxModeSchema } from '../core/domain/options';
import type { UserDecisions } from '../core/domain/session';
import { PROTOCOL_NAMES } from '../core/session';
import { AGENT_NAMES, type AgentName } from './agent-hooks/agents';
import {
  amount,
  count,
  countOrNone,
  nonEmpty,
  percentage,
  price,
  repeated,
  seconds,
  temperature,
} from './flag-values';
import { fromWorkspace, withinWorkspace, workspacePaths } from './paths';

/** What commander hands a command. A flag that is named like a run's option sets that option. */
export interface Flags extends Partial<RunOptions> {
  cwd: string;
  json?: boolean;
  idleTimeout?: number;
  commandTimeout?: number;
  check?: string[];
  target?: string[];
  /** False under --no-proof. */
  proof?: boolean;
  acceptTestChange?: string[];
  waive?: string[];
  settle?: 'done' | 'failed';
  fresh?: boolean;
  explain?: boolean;
  explainSeconds?: number;
  strengthSeconds?: number;
  markdown?: boolean;
  message?: string;
  base?: string;
  stopHook?: boolean;
  agent?: AgentName;
  turnStart?: boolean;
  turn?: number;
  toTurn?: number;
  acceptPlan?: boolean;
  add?: boolean;
  /** False under --no-follow-up. */
  followUp?: boolean;
  /** False under --no-config. */
  config?: boolean;
  /** The files of MCP servers that the usual options name. `mcpConfig` holds the flag's alone. */
  usualMcpConfig?: string[];
  /** The user's usual options, for a command that goes on with a run's own. */
  usual?: Partial<Flags>;
}

export function addCommonFlags(command: Command): void {
  command.option('--cwd <folder>', 'the workspace', '.').option('--json', 'print JSON Lines');
}

export function addMessageFlag(command: Command): void {
  command.option('--message <text>', 'an answer or a correction for the model');
}

export function addPlanFlags(command: Command): void {
  command
    .option('--plan', 'the model only reads, until you accept its plan')
    .option('--no-plan', 'do without one, whatever your options have');
}

export function addAcceptPlanFlag(command: Command): void {
  command.option('--accept-plan', 'let the model carry out its plan; --kind and --scope amend it');
}

export function addConversationFlags(command: Command): void {
  command
    .optionsGroup('While the model works:')
    .option('--allow <command>', 'let it run without asking, in this run (repeatable)', repeated)
    .option('--mcp-config <file>', 'MCP servers whose tools it may call (repeatable)', repeated)
    .option('--second-opinion', 'a second model writes tests from the task alone')
    .option('--no-second-opinion', 'do without one, whatever the run or your options had')
    .option('--second-model <name>', 'gives that opinion (default: the same model)', nonEmpty);
  addFollowUpFlag(command);
}

export function addFollowUpFlag(command: Command): void {
  command.option('--no-follow-up', 'on a terminal, leave once the run has ended');
}

export function addAdoptionFlag(command: Command): void {
  command.option('--add', 'add them to the project');
}

export function addTurnFlag(command: Command): void {
  command.option('--turn <n>', 'what the model saw and got back in that turn', count);
}

export function addToTurnFlag(command: Command): void {
  command.option('--to-turn <n>', 'take files and conversation back to after that turn', count);
}

export function addBaseFlag(command: Command): void {
  command.option('--base <revision>', 'what the change is measured from', 'HEAD');
}

export function addStopHookFlag(command: Command): void {
  const description = "answer another coding agent's stop hook, whose input is on stdin";
  const ofHook = [
    oneOf([...AGENT_NAMES], '--agent <name>', 'whose hook that is (default: claude)'),
    new Option('--turn-start', "only note the files, at the start of that agent's turn"),
  ];
  command.addOption(new Option('--stop-hook', description).conflicts(['json', 'markdown']));
  for (const option of ofHook) command.addOption(option);
}

export function addModelFlags(command: Command): void {
  command
    .optionsGroup('The model:')
    .option('--base-url <url>', 'the endpoint (or PROOFLOOP_BASE_URL; default: OpenAI)', nonEmpty)
    .option(
      '--model <name>',
      'the model (or PROOFLOOP_MODEL); its key is PROOFLOOP_API_KEY',
      nonEmpty,
    )
    .option('--fallback-model <name>', 'takes over if the first keeps failing', nonEmpty)
    .addOption(
      oneOf(PROTOCOL_NAMES, '--api <api>', 'default: chat, except at OpenAI and Anthropic'),
    )
    .addOption(oneOf(reasoningLevelSchema.options, '--reasoning <level>', "default: the service's"))
    .option('--context-window <tokens>', 'default: what the service says, or 128000', count)
    .option('--temperature <number>', "default: the service's", temperature)
    .option('--idle-timeout <seconds>', 'give up on a silent reply', seconds)
    .optionsGroup('Budgets:')
    .option('--max-turns <n>', 'default: 50', count)
    .option('--max-tool-calls <n>', 'default: 200', count)
    .option('--max-tokens <n>', 'a cached one counts a tenth (default: 2000000)', count)
    .option('--max-minutes <n>', 'not counting waits for you or the tests (default: 30)', amount)
    .option('--max-risky <n>', 'approved risky actions (default: 20)', countOrNone)
    .option('--max-cost <amount>', 'needs the input and output prices', amount)
    .option('--input-price <amount>', 'for a million input tokens', price)
    .option(
      '--cached-price <amount>',
      'for a million cached ones (default: a tenth of that)',
      price,
    )
    .option('--output-price <amount>', 'for a million output tokens', price);
}

export function addCheckFlags(command: Command): void {
  command
    .optionsGroup('The checks:')
    .addOption(
      oneOf(
        kindNameSchema.options,
        '--kind <kind>',
        'what the change claims to be (default: fix, and for check the first that is proven)',
      ),
    );
  addMeasuringFlags(command);
  addVerdictFlags(command);
}

/** How a change is tested. None of these waives anything. */
export function addMeasuringFlags(command: Command): void {
  command
    .optionsGroup('The checks:')
    .option('--test-command <command>', 'default: found in the repository', nonEmpty)
    .option(
      '--build-command <command>',
      "makes what the tests need (default: the project's build script)",
      nonEmpty,
    )
    .option('--affected', 'in a monorepo, test the changed packages and those that depend on them')
    .addOption(
      oneOf(sandboxModeSchema.options, '--sandbox <mode>', 'for tests and checks (default: auto)'),
    )
    .option('--junit <glob>', 'JUnit XML that the test command writes', nonEmpty)
    .option('--command-timeout <seconds>', 'for commands and tests (default: 600)', seconds)
    .option('--scope <glob>', 'what may change, besides tests (repeatable)', repeated)
    .option('--check <command>', 'must also exit 0 (repeatable)', repeated)
    .option('--target <test>', 'must run and pass (repeatable)', repeated)
    .option('--source <glob>', 'files that are source, whatever their names (repeatable)', repeated)
    .option('--tests <glob>', 'files that belong to the tests (repeatable)', repeated)
    .option('--carry <glob>', 'ignored files that a scratch copy needs (repeatable)', repeated)
    .option('--encoding <name>', 'of files that are not UTF-8 and have no BOM', nonEmpty)
    .option('--fresh', 'reuse no earlier test run')
    .option('--strength', 'plant faults in the changed lines, and name those that no test notices')
    .option('--no-strength', 'do without that, whatever the run or your options had')
    .option('--min-strength <percent>', 'the share of them that the tests must catch', percentage)
    .option(
      '--strength-seconds <seconds>',
      'the time for that (default: two suites, or 60)',
      seconds,
    );
}

function addVerdictFlags(command: Command): void {
  command
    .option('--explain', 'say which source hunks the proving tests need')
    .option('--explain-seconds <seconds>', 'the time for that (default: 300)', seconds)
    .addOption(new Option('--markdown', 'print the evidence for a pull request').conflicts('json'))
    .optionsGroup('Waivers and approvals:')
    .option('--no-proof', `waive ${PROOF_CHECK}`)
    .option('--allow-preexisting', 'waive failures that the base has too')
    .option(
      '--accept-test-change <file>',
      'accept changed expectations in that file (repeatable)',
      repeated,
    )
    .option('--waive <id>', 'waive one finding, by the id that was printed (repeatable)', repeated)
    .addOption(
      oneOf(['done', 'failed'], '--settle <outcome>', 'the outcome of the unknown actions'),
    )
    .addOption(
      oneOf(
        ['ask', 'none', 'all'],
        '--approve <mode>',
        'risky actions (default: ask on a terminal, else none)',
      ),
    );
}

function oneOf(choices: string[], flag: string, description: string): Option {
  return new Option(flag, description).choices(choices);
}

export function optionsOf(flags: Flags): Partial<RunOptions> {
  const { cwd, idleTimeout, commandTimeout, check, target, proof, scope, carry } = flags;
  return {
    ...flags,
    idleTimeoutSeconds: idleTimeout,
    commandTimeoutSeconds: commandTimeout,
    strengthBudgetSeconds: flags.strengthSeconds,
    extraChecks: check,
    mcpConfig: flags.mcpConfig?.map((path) => resolve(path)),
    // Without the flag, a resumed run keeps what it had.
    noProof: proof === false ? true : undefined,
    targets: target?.map((name) => withinWorkspace(name, cwd) ?? name),
    scope: workspacePaths('--scope', scope, cwd),
    source: workspacePaths('--source', flags.source, cwd),
    tests: workspacePaths('--tests', flags.tests, cwd),
    carry: carry?.map((glob) => fromWorkspace(glob, cwd)),
  };
}

export function decisionsOf({ cwd, acceptTestChange, waive, settle }: Flags): UserDecisions {
  return {
    acceptTestChanges: workspacePaths('--accept-test-change', acceptTestChange, cwd),
    waive,
    settle,
  };
}
