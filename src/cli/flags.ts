import { type Command, InvalidArgumentError, Option } from 'commander';
import type { RunOptions } from '../core/domain/options';
import type { UserDecisions } from '../core/domain/session';
import { pathsOf, withinWorkspace } from './paths';

/** What commander hands a command. Flags that are named like a run's option pass through under that name. */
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
  markdown?: boolean;
  message?: string;
  base?: string;
  stopHook?: boolean;
  turn?: number;
}

function numberParser(what: string, isValid: (value: number) => boolean): (text: string) => number {
  return (text) => {
    const value = text.trim() === '' ? NaN : Number(text);
    if (!Number.isFinite(value) || !isValid(value))
      throw new InvalidArgumentError(`It must be ${what}.`);
    return value;
  };
}

function nonEmpty(text: string): string {
  if (text.trim() === '') throw new InvalidArgumentError('It must not be empty.');
  return text;
}

export const count = numberParser(
  'a whole number above 0',
  (value) => Number.isInteger(value) && value > 0,
);
const countOrNone = numberParser(
  'a whole number, 0 or more',
  (value) => Number.isInteger(value) && value >= 0,
);
const amount = numberParser('a number above 0', (value) => value > 0);
const seconds = numberParser(
  'a number of seconds above 0, and at most 1000000',
  (value) => value > 0 && value <= 1_000_000,
);
const price = numberParser('a number, 0 or more', (value) => value >= 0);
const temperature = numberParser('a number from 0 to 2', (value) => value >= 0 && value <= 2);
const repeated = (text: string, earlier: string[] = []): string[] => [...earlier, nonEmpty(text)];

export function addCommonFlags(command: Command): Command {
  return command
    .optionsGroup('Options:')
    .option('--cwd <folder>', 'the workspace', '.')
    .option('--json', 'print JSON Lines');
}

export function addModelFlags(command: Command): Command {
  return command
    .optionsGroup('The model:')
    .option(
      '--base-url <url>',
      'an OpenAI-compatible endpoint (or PROOFLOOP_BASE_URL; default: OpenAI)',
      nonEmpty,
    )
    .option(
      '--model <name>',
      'the model (or PROOFLOOP_MODEL); its key is PROOFLOOP_API_KEY',
      nonEmpty,
    )
    .option('--fallback-model <name>', 'takes over if the first keeps failing', nonEmpty)
    .addOption(
      new Option('--api <api>', "default: chat, except on OpenAI's own endpoint").choices([
        'chat',
        'responses',
      ]),
    )
    .option('--context-window <tokens>', 'default: what the service says, or 128000', count)
    .option('--temperature <number>', "default: the service's", temperature)
    .option('--idle-timeout <seconds>', 'give up on a silent reply', seconds)
    .optionsGroup('Budgets:')
    .option('--max-turns <n>', 'default: 50', count)
    .option('--max-tool-calls <n>', 'default: 200', count)
    .option('--max-tokens <n>', 'default: 2000000', count)
    .option('--max-minutes <n>', 'not counting waits for you or the tests (default: 30)', amount)
    .option('--max-risky <n>', 'approved risky actions (default: 20)', countOrNone)
    .option('--max-cost <amount>', 'needs the two prices', amount)
    .option('--input-price <amount>', 'for a million input tokens', price)
    .option('--output-price <amount>', 'for a million output tokens', price);
}

export function addCheckFlags(command: Command): Command {
  return command
    .optionsGroup('The checks:')
    .option('--test-command <command>', 'default: found in the repository', nonEmpty)
    .option('--junit <glob>', 'JUnit XML that the test command writes', nonEmpty)
    .option('--command-timeout <seconds>', 'for commands and tests (default: 600)', seconds)
    .option('--scope <glob>', 'what may change, besides tests (repeatable)', repeated)
    .option('--check <command>', 'must also exit 0 (repeatable)', repeated)
    .option('--target <test>', 'must run and pass (repeatable)', repeated)
    .option('--carry <glob>', 'ignored files that a scratch copy needs (repeatable)', repeated)
    .option('--encoding <name>', 'of files that are not UTF-8 and have no BOM', nonEmpty)
    .option('--fresh', 'reuse no earlier test run')
    .option('--explain', 'say which source hunks the proving tests need')
    .option('--explain-seconds <seconds>', 'the time for that (default: 300)', seconds)
    .addOption(new Option('--markdown', 'print the evidence for a pull request').conflicts('json'))
    .optionsGroup('Your word:')
    .option('--no-proof', 'waive fix-proven')
    .option('--allow-preexisting', 'waive failures that the base has too')
    .option(
      '--accept-test-change <file>',
      'accept changed expectations in that file (repeatable)',
      repeated,
    )
    .option('--waive <id>', 'waive one finding, by the id that was printed (repeatable)', repeated)
    .addOption(
      new Option('--settle <outcome>', 'the outcome of the unknown actions').choices([
        'done',
        'failed',
      ]),
    )
    .addOption(
      new Option(
        '--approve <mode>',
        'risky actions (default: ask on a terminal, else none)',
      ).choices(['ask', 'none', 'all']),
    );
}

export function optionsOf(flags: Flags): Partial<RunOptions> {
  const { cwd, idleTimeout, commandTimeout, check, target, proof, scope, carry } = flags;
  return {
    ...flags,
    idleTimeoutSeconds: idleTimeout,
    commandTimeoutSeconds: commandTimeout,
    extraChecks: check,
    noProof: proof === false || undefined,
    targets: target?.map((name) => withinWorkspace(name, cwd) ?? name),
    scope: pathsOf('--scope', scope, cwd),
    carry: pathsOf('--carry', carry, cwd),
  };
}

export function decisionsOf({ cwd, acceptTestChange, waive, settle }: Flags): UserDecisions {
  return {
    acceptTestChanges: pathsOf('--accept-test-change', acceptTestChange, cwd),
    waive,
    settle,
  };
}
