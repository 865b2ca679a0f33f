import { CommanderError } from 'commander';
import { messageOf, StoreError, UsageError } from '../core/domain/errors';
import { EXIT } from './exit-status';
import { buildProgram } from './program';
import { printable } from './terminal';

async function main(args: string[]): Promise<number> {
  let status: number = EXIT.verified;
  try {
    await buildProgram((ended) => (status = ended)).parseAsync(args, { from: 'user' });
    return status;
  } catch (error) {
    if (error instanceof CommanderError && error.exitCode === 0) return 0;
    const cancelled = error instanceof Error && error.name === 'AbortError';
    const expected =
      error instanceof UsageError || error instanceof StoreError || error instanceof CommanderError;
    const message = cancelled
      ? 'Cancelled.'
      : expected
        ? messageOf(error)
        : `An unexpected error: ${messageOf(error)}`;
    // Commander has printed its own.
    if (!(error instanceof CommanderError))
      process.stderr.write(`proofloop: ${printable(message)}\n`);
    if (!expected && process.env.PROOFLOOP_DEBUG) console.error(error);
    if (args.includes('--json'))
      process.stdout.write(`${JSON.stringify({ type: 'error', message })}\n`);
    if (cancelled) return EXIT.cancelled;
    // To the agent behind a stop hook, status 2 means "go on working".
    return expected && !args.includes('--stop-hook') ? EXIT.usage : EXIT.unverified;
  }
}

// A reader that has gone, such as `head`, is no reason to leave a run half done.
for (const stream of [process.stdout, process.stderr]) stream.on('error', () => undefined);

void main(process.argv.slice(2)).then((status) => {
  // Kept-alive connections must not delay the exit, but what was printed must be out first.
  process.stdout.write('', () => process.stderr.write('', () => process.exit(status)));
});
