import { executorFor, type RunContext } from '../evidence';
import { commandInput, commandResult, timeLimitOf } from './shell-command';
import { defineTool } from './tool';

export const runSandboxed = defineTool({
  name: 'run_sandboxed',
  description:
    'Run a shell command with no approval and no network. Its writes are lost, except in $TMPDIR. Prefer it to run_command.',
  input: commandInput,
  effect: 'external',
  timing: 'ordered',
  isOffered: hasSandbox,
  // It records no intent: whenever it is cut off, it has changed nothing.
  async run({ command, timeout_s }, { run, signal }) {
    const { workspace, host } = run;
    const seconds = timeLimitOf(run, timeout_s);

    host.onProgress?.({ type: 'activity', text: 'Running a command in the sandbox' });
    const result = await executorFor(run, { kind: 'sandboxed-command' }).run({
      command,
      cwd: workspace.root,
      timeoutMs: seconds * 1000,
      signal,
      onOutput: (delta) => host.onProgress?.({ type: 'output', delta }),
    });
    return commandResult({ result, seconds, risky: false, changedPaths: [] });
  },
});

/** Where the sandbox was lifted for the tests, it still works for commands. */
function hasSandbox({ log }: RunContext): boolean {
  const status = log.state.sandbox?.status;
  return status === 'on' || status === 'lifted';
}
