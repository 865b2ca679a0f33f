// What the two tools that run a shell command share: their arguments, and how a result is told.
import { createHash } from 'node:crypto';
import * as z from 'zod';
import type { RunContext } from '../evidence';
import { withoutSecretHunks } from '../policy';
import type { ProcessResult } from '../process';
import { describeChanged, OUTCOME_UNKNOWN } from './measured-action';
import type { ToolResult } from './tool';

const DURATION = /\d+(\.\d+)? ?(ms|s|seconds)\b|duration_ms:? [\d.]+/;
const TIME_OF_DAY = /\d\d:\d\d:\d\d(\.\d+)?/;
const TIMES = new RegExp(`${DURATION.source}|${TIME_OF_DAY.source}`, 'g');

interface Outcome {
  result: ProcessResult;
  /** The time limit. */
  seconds: number;
  /** It needed approval. */
  risky: boolean;
  /** It can have a lasting effect, so its outcome is unknown if it is cut short. */
  mayWrite?: boolean;
  changedPaths: string[];
}

export const commandInput = z.object({
  command: z.string().trim().min(1).max(100_000),
  timeout_s: z.number().nonnegative().optional(),
});

/** In seconds. Models send 0 for "no limit of my own". */
export function timeLimitOf({ log }: RunContext, asked: number | undefined): number {
  return Math.min(asked || Infinity, log.state.options.commandTimeoutSeconds);
}

export function commandResult({
  result,
  seconds,
  risky,
  mayWrite,
  changedPaths,
}: Outcome): ToolResult {
  const wasCutShort = result.ending === 'timeout' || result.ending === 'cancelled';
  const isUnknown = wasCutShort && mayWrite;
  const printed = risky ? result.output : withoutSecretHunks(result.output);

  const lines = [endingOf(result, seconds)];
  if (isUnknown) lines.push(OUTCOME_UNKNOWN);
  lines.push(...describeChanged(changedPaths));
  if (printed) lines.push(printed);
  const output = lines.join('\n');
  const repeatKey = repeatKeyOf(output);

  if (isUnknown) return { output, repeatKey, status: 'unknown' };
  return { output, repeatKey, status: result.exitCode === 0 ? undefined : 'failed' };
}

/** Two outputs that differ only in their times are a repeat. */
function repeatKeyOf(output: string): string | undefined {
  const untimed = output.replace(TIMES, '');
  if (untimed === output) return undefined;
  return createHash('sha1').update(untimed).digest('base64');
}

function endingOf({ ending, exitCode, signal }: ProcessResult, seconds: number): string {
  if (ending === 'timeout') {
    return `Timed out after ${seconds} s, and was stopped. A command that watches or serves never ends: run it in its one-time form.`;
  }
  if (ending === 'cancelled') return 'Interrupted: the run was stopped.';
  if (ending === 'not-started') return 'The command could not be started.';
  return exitCode === null ? `Ended by the signal ${signal ?? ''}.` : `Exit status ${exitCode}.`;
}
