import { createHash } from 'node:crypto';
import * as z from 'zod';
import { unknownActions } from '../checks';
import { listed } from '../util/wording';
import { measureChanges } from '../evidence';
import { withHeartbeat } from '../journal';
import { judgeCommand, withoutSecretHunks } from '../policy';
import { type ProcessResult, readOnlyEnvironment } from '../process';
import { approve } from './approval';
import { defineTool, type ToolContext } from './tool';

export const runCommand = defineTool({
  name: 'run_command',
  description:
    'Run a shell command. All but read-only git, ls and pwd needs approval, so use the other tools where they can do the job.',
  input: z.object({
    command: z.string().trim().min(1).max(100_000),
    timeout_s: z.number().nonnegative().optional(),
  }),
  effect: 'external',
  timing: 'ordered',
  async run({ command, timeout_s }, context) {
    const { run, callId, signal } = context;
    const { log, workspace, host } = run;
    const approval = await approvalFor(command, context);
    const risky = approval !== 'not-needed';
    // Models send 0 for "no limit of my own".
    const seconds = Math.min(timeout_s || Infinity, log.state.options.commandTimeoutSeconds);
    const since = { time: Date.now(), snapshot: await workspace.snapshot() };
    signal.throwIfAborted();

    log.record({ type: 'observed', snapshot: since.snapshot, unsaved: log.state.unsaved });
    log.record({
      type: 'action-started',
      id: callId,
      approval,
      risky,
      command,
      snapshot: since.snapshot,
    });
    await log.flush();
    host.onProgress?.({ type: 'activity', text: 'Running a command' });
    const onOutput = (delta: string): void => host.onProgress?.({ type: 'output', delta });
    const env = risky ? undefined : readOnlyEnvironment();
    const result = await withHeartbeat(run.store.heartbeatPath(log.state.id), () =>
      run.executor.run({
        command,
        cwd: workspace.root,
        env,
        timeoutMs: seconds * 1000,
        signal,
        onOutput,
      }),
    );
    const { changes, snapshot } = await measureChanges(run, since, 'command');
    if (snapshot !== since.snapshot)
      log.record({ type: 'changed', action: callId, changes, snapshot });

    const cutShort = result.ending === 'timeout' || result.ending === 'cancelled';
    const output = [
      endingOf(result, seconds),
      cutShort &&
        risky &&
        'Whether it took effect is unknown, and only the user can settle that. Do not run it again.',
      changes.length > 0 &&
        `It changed: ${listed(
          changes.map(({ path }) => path),
          20,
        )}`,
      risky ? result.output : withoutSecretHunks(result.output),
    ]
      .filter(Boolean)
      .join('\n');
    const untimed = output.replace(
      /\d+(\.\d+)? ?(ms|s|seconds)\b|duration_ms:? [\d.]+|\d\d:\d\d:\d\d(\.\d+)?/g,
      '',
    );
    const repeatKey =
      untimed === output ? undefined : createHash('sha1').update(untimed).digest('base64');
    return {
      output,
      repeatKey,
      status: cutShort && risky ? 'unknown' : result.exitCode === 0 ? undefined : 'failed',
    };
  },
});

async function approvalFor(
  command: string,
  context: ToolContext,
): Promise<'not-needed' | 'user' | 'policy'> {
  const { log, workspace, store, host } = context.run;
  const words = (text = ''): string => text.split(/\s+/).join(' ');
  if (unknownActions(log.state).some(({ intent }) => words(intent?.command) === words(command))) {
    const reason = 'The outcome of its last run is unknown, so this might do the same thing twice.';
    return approve(context, {
      title: 'Run this command again?',
      reason,
      command,
      onlyInPerson: true,
      risky: true,
    });
  }
  const allowed = [...(host.allowedCommands?.() ?? []), ...(await store.memory()).allowedCommands];
  const judgement = await judgeCommand(command, { root: workspace.root, allowed });
  return judgement.allowed
    ? 'not-needed'
    : approve(context, {
        title: 'Run this command?',
        reason: judgement.reason,
        command,
        rule: judgement.rule,
        risky: true,
      });
}

function endingOf({ ending, exitCode, signal }: ProcessResult, seconds: number): string {
  if (ending === 'timeout')
    return `Timed out after ${seconds} s, and was stopped. A command that watches or serves never ends: run it in its one-time form.`;
  if (ending === 'cancelled') return 'Interrupted: the run was stopped.';
  if (ending === 'not-started') return 'The command could not be started.';
  return exitCode === null ? `Ended by the signal ${signal ?? ''}.` : `Exit status ${exitCode}.`;
}
