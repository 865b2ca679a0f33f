import { text } from 'node:stream/consumers';
import * as z from 'zod';
import { explainFailure, isMet } from '../core/domain/checks';
import { UsageError } from '../core/domain/errors';
import { openRun, startCheck } from '../core/session';
import { type Flags, optionsOf, decisionsOf } from './flags';
import { cancellation, hostFor } from './host';

const inputSchema = z.object({ stop_hook_active: z.boolean().default(false) });

/** Sends another agent back with the reasons while its change fails a check that it could mend. Always exits 0: the answer is the JSON. */
export async function answerStopHook(flags: Flags): Promise<number> {
  const { stop_hook_active: wasSentBack } = await readInput();
  const host = hostFor(flags);
  const signal = cancellation();
  const lastJudged = wasSentBack
    ? (await openRun(host, { root: flags.cwd }).catch(() => undefined))?.state.snapshot
    : undefined;
  const session = await startCheck(host, {
    root: flags.cwd,
    base: flags.base,
    options: optionsOf(flags),
    signal,
  });
  const { checks, headline, changedFiles } = await session.verify({
    signal,
    fresh: flags.fresh,
    decisions: decisionsOf(flags),
    onlyIfChanged: true,
  });
  if (changedFiles.length === 0) return 0;

  const open = checks.filter((check) => !isMet(check) && check.status !== 'pending');
  const mendable = open.filter(({ status, remedy }) => status === 'fail' && remedy !== undefined);
  // An agent that was sent back and changed nothing has given its answer. Sending it back again would never end.
  const sendsBack = mendable.length > 0 && lastJudged !== session.state.snapshot;
  const reasons = mendable.map((check) => explainFailure(check, 'other-agent'));
  const answer = sendsBack
    ? {
        decision: 'block',
        reason: ['proofloop judged your change, and it is not verified.', ...reasons].join('\n\n'),
      }
    : {
        systemMessage: [
          `proofloop: ${headline}.`,
          ...open.map(({ id, detail }) => `${id}: ${detail}`),
        ].join('\n'),
      };
  process.stdout.write(`${JSON.stringify(answer)}\n`);
  return 0;
}

async function readInput(): Promise<z.infer<typeof inputSchema>> {
  try {
    return inputSchema.parse(JSON.parse(process.stdin.isTTY ? '' : await text(process.stdin)));
  } catch {
    throw new UsageError("--stop-hook needs the hook's JSON input on stdin.");
  }
}
