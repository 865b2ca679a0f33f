import { createHash } from 'node:crypto';
import * as z from 'zod';
import { unknownActions } from '../checks';
import { sandboxLevelOf } from '../domain/sandbox';
import { executorFor, type RunContext } from '../evidence';
import { judgeCommand, onlyReads, withoutSecretHunks } from '../policy';
import { type ProcessResult, readOnlyEnvironment } from '../process';
import { checkVariables, NO_TASK_CACHE, projectVariables } from '../project';
import { type Approval, approve } from './approval';
import { describeChanged, measuredAction, OUTCOME_UNKNOWN } from './measured-action';
import { defineTool, type ToolContext, type ToolResult } from './tool';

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

export const runCommand = defineTool({
  name: 'run_command',
  description:
    'Run a shell command. Read-only git, ls, pwd and the commands that must exit 0 run at once. Any other needs approval, so prefer the other tools.',
  input: z.object({
    command: z.string().trim().min(1).max(100_000),
    timeout_s: z.number().nonnegative().optional(),
  }),
  effect: 'external',
  timing: 'ordered',
  async run({ command, timeout_s }, context) {
    const { run, signal } = context;
    const { log, workspace, host } = run;
    const isCheck = log.state.options.extraChecks.some((check) => check.trim() === command);
    const approval = isCheck ? 'not-needed' : await approvalFor(command, context);
    const risky = approval !== 'not-needed';
    // Models send 0 for "no limit of my own".
    const seconds = Math.min(timeout_s || Infinity, log.state.options.commandTimeoutSeconds);
    // A check runs code that the model can edit, so it is confined as when the harness runs it.
    const asCheck = { kind: 'tests', sandbox: sandboxLevelOf(log.state) } as const;
    const executor = isCheck ? executorFor(run, asCheck) : run.executor;
    const env = isCheck ? await variablesOfCheck(run) : await variablesFor(command, risky, run);
    const onOutput = (delta: string): void => host.onProgress?.({ type: 'output', delta });
    const { result, changedPaths } = await measuredAction(context, { approval, command }, () => {
      host.onProgress?.({ type: 'activity', text: 'Running a command' });
      const timeoutMs = seconds * 1000;
      return executor.run({ command, cwd: workspace.root, env, timeoutMs, signal, onOutput });
    });

    const mayWrite = risky || !(isCheck || onlyReads(command));
    return commandResult({ result, seconds, risky, mayWrite, changedPaths });
  },
});

async function variablesOfCheck({ workspace, log }: RunContext): Promise<Record<string, string>> {
  const own = await checkVariables(workspace.root, log.state.options.testCommand ?? '');
  return { ...NO_TASK_CACHE, ...own };
}

/** A command that runs unasked because it only reads must not get its `git` from the project. */
async function variablesFor(
  command: string,
  risky: boolean,
  { workspace, log }: RunContext,
): Promise<Record<string, string>> {
  if (!risky && onlyReads(command)) return readOnlyEnvironment();
  const own = await projectVariables(workspace.root, log.state.options.testCommand ?? '');
  return risky ? own : { ...readOnlyEnvironment(), ...own };
}

async function approvalFor(command: string, context: ToolContext): Promise<Approval> {
  const { log, workspace, store, host } = context.run;
  const mayHaveRun = unknownActions(log.state).some(({ intent }) =>
    isSameCommand(intent?.command ?? '', command),
  );
  if (mayHaveRun) {
    return approve(context, {
      title: 'Run this command again?',
      reason: 'The outcome of its last run is unknown, so this might do the same thing twice.',
      command,
      onlyInPerson: true,
      risky: true,
    });
  }
  const { allowedCommands: remembered } = await store.memory();
  const allowed = [
    ...(host.allowedCommands?.() ?? []),
    ...remembered,
    ...(log.state.options.allow ?? []),
  ];
  const judgement = await judgeCommand(command, { root: workspace.root, allowed });
  if (judgement.allowed) return 'not-needed';
  const { reason, rule } = judgement;
  return approve(context, { title: 'Run this command?', reason, command, rule, risky: true });
}

function isSameCommand(one: string, other: string): boolean {
  return one.replace(/\s+/g, ' ') === other.replace(/\s+/g, ' ');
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
