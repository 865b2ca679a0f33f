import { unknownActions } from '../checks';
import { sandboxLevelOf } from '../domain/sandbox';
import { executorFor, type RunContext } from '../evidence';
import { judgeCommand, onlyReads } from '../policy';
import { readOnlyEnvironment } from '../process';
import { checkVariables, NO_TASK_CACHE, projectVariables } from '../project';
import { type Approval, approve } from './approval';
import { measuredAction } from './measured-action';
import { commandInput, commandResult, timeLimitOf } from './shell-command';
import { defineTool, type ToolContext } from './tool';

export const runCommand = defineTool({
  name: 'run_command',
  description:
    'Run a shell command. Read-only git, ls, pwd and the commands that must exit 0 run at once. Any other needs approval, so prefer the other tools.',
  input: commandInput,
  effect: 'external',
  timing: 'ordered',
  async run({ command, timeout_s }, context) {
    const { run, signal } = context;
    const { log, workspace, host } = run;
    const isCheck = log.state.options.extraChecks.some((check) => check.trim() === command);
    const approval = isCheck ? 'not-needed' : await approvalFor(command, context);
    const risky = approval !== 'not-needed';
    const seconds = timeLimitOf(run, timeout_s);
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
