import { text } from 'node:stream/consumers';
import * as z from 'zod';
import { type Check, explainFailure, isMet } from '../core/domain/checks';
import { UsageError } from '../core/domain/errors';
import type { SnapshotId } from '../core/domain/files';
import type { Host } from '../core/domain/ports';
import type { RunResult } from '../core/domain/result';
import { openRun, startCheck } from '../core/session';
import { parseJsonAs } from '../core/util/json';
import { printableText } from '../core/util/wording';
import { EXIT } from './exit-status';
import { decisionsOf, type Flags, optionsOf } from './flags';
import { cancellation, hostFor } from './host';
import { adviceFor, commandsFor } from './next-steps';
import { printJson } from './terminal';

const inputSchema = z.object({ stop_hook_active: z.boolean().default(false) });

/**
 * Sends another agent back, with the reasons, while its change fails a check that it could mend.
 * The answer is the JSON, so the exit status is 0 either way.
 */
export async function answerStopHook(flags: Flags): Promise<number> {
  const { stop_hook_active: wasSentBack } = await readInput();
  const host = hostFor(flags);
  const signal = cancellation();
  const lastJudged = wasSentBack ? await latestSnapshot(host, flags.cwd) : undefined;
  const options = optionsOf(flags);
  const session = await startCheck(host, { root: flags.cwd, base: flags.base, options, signal });
  const result = await session.verify({
    signal,
    fresh: flags.fresh,
    decisions: decisionsOf(flags),
    onlyIfChanged: true,
  });
  if (result.changedFiles.length === 0) return EXIT.success;

  const mendable = result.checks.filter(({ status, remedy }) => status === 'fail' && remedy);
  // To send back an agent that changed nothing the last time would never end.
  const hasGivenUp = lastJudged === session.state.snapshot;
  if (mendable.length > 0 && !hasGivenUp) printJson(blockingAnswer(mendable));
  else printJson(messageToUser(result));
  return EXIT.success;
}

async function readInput(): Promise<z.infer<typeof inputSchema>> {
  const json = process.stdin.isTTY ? undefined : await text(process.stdin);
  const input = parseJsonAs(inputSchema, json);
  if (!input) throw new UsageError("--stop-hook needs the hook's JSON input on stdin.");
  return input;
}

async function latestSnapshot(host: Host, root: string): Promise<SnapshotId | undefined> {
  const latest = await openRun(host, { root }).catch(() => undefined);
  return latest?.state.snapshot;
}

function blockingAnswer(failing: Check[]): object {
  const reasons = failing.map((check) => explainFailure(check, 'other-agent'));
  const paragraphs = ['proofloop judged your change, and it is not verified.', ...reasons];
  return { decision: 'block', reason: printableText(paragraphs.join('\n\n')) };
}

function messageToUser({ headline, checks, nextSteps }: RunResult): object {
  const open = checks.filter((check) => !isMet(check) && check.status !== 'pending');
  const lines = [`proofloop: ${headline}.`, ...open.map(({ id, detail }) => `${id}: ${detail}`)];
  const otherKind = nextSteps.filter(({ type }) => type === 'set-kind');
  lines.push(...adviceFor(otherKind), ...commandsFor(otherKind));
  return { systemMessage: printableText(lines.join('\n')) };
}
