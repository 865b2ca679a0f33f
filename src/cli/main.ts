import { CommanderError } from 'commander';
import { messageOf, StoreError, UsageError } from '../core/domain/errors';
import { EXIT } from './exit-status';
import { buildProgram } from './program';
import { printJson, printLines } from './terminal';

interface Failure {
  kind: 'cancelled' | 'usage' | 'unexpected';
  message: string;
}

async function main(args: string[]): Promise<number> {
  let status: number = EXIT.success;
  const program = buildProgram((commandStatus) => {
    status = commandStatus;
  });
  try {
    await program.parseAsync(args, { from: 'user' });
    return status;
  } catch (error) {
    // Commander throws after it has printed the help or the version, too.
    if (error instanceof CommanderError && error.exitCode === 0) return EXIT.success;
    return reportFailure(error, args);
  }
}

/** Returns the exit status. It reads `args` itself, since they may not have parsed. */
function reportFailure(error: unknown, args: string[]): number {
  const { kind, message } = failureOf(error);
  const wasPrinted = error instanceof CommanderError;
  if (!wasPrinted) printLines([`proofloop: ${message}`], process.stderr);
  if (kind !== 'usage' && process.env.PROOFLOOP_DEBUG) console.error(error);
  if (args.includes('--json')) printJson({ type: 'error', message });

  if (kind === 'cancelled') return EXIT.cancelled;
  // To the agent behind a stop hook, status 2 means "go on working".
  if (kind === 'usage' && !args.includes('--stop-hook')) return EXIT.usage;
  return EXIT.failure;
}

function failureOf(error: unknown): Failure {
  if (error instanceof Error && error.name === 'AbortError') {
    return { kind: 'cancelled', message: 'Cancelled.' };
  }
  const isExpected =
    error instanceof UsageError || error instanceof StoreError || error instanceof CommanderError;
  if (isExpected) return { kind: 'usage', message: messageOf(error) };
  return { kind: 'unexpected', message: `An unexpected error: ${messageOf(error)}` };
}

/** Kept-alive connections must not delay the exit, but what was printed must be out first. */
function exitOnceFlushed(status: number): void {
  process.stdout.write('', () => process.stderr.write('', () => process.exit(status)));
}

// A reader that has gone, such as `head`, is no reason to leave a run half done.
for (const stream of [process.stdout, process.stderr]) stream.on('error', () => undefined);

void main(process.argv.slice(2)).then(exitOnceFlushed);
