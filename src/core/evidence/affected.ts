import type { FileChange } from '../domain/files';
import { sandboxLevelOf } from '../domain/sandbox';
import type { TestSelection } from '../domain/tests';
import { type Affected, filesBelow, findAffected, NO_TASK_CACHE, readMonorepo } from '../project';
import type { Workspace } from '../workspace';
import type { RunContext } from './run-context';
import { executorFor } from './sandbox/executor';

const GRAPH_TIMEOUT_MS = 60_000;
const NO_SCRIPT = /\.(json|ya?ml|map|snap|lock|txt|s?css|svg|png|jpe?g|gif)$/;

const lastRead = new WeakMap<Workspace, { key: string; read: ReturnType<typeof readMonorepo> }>();

/**
 * The graph is read once a run: a package that changed is selected whatever it now depends on, and
 * the others depend on what they did.
 */
export async function selectAffected(
  run: RunContext,
  changes: readonly FileChange[],
): Promise<Affected | undefined> {
  const { workspace, log } = run;
  const { affected, testCommand } = log.state.options;
  if (!affected || !testCommand) return undefined;

  const key = JSON.stringify([log.state.id, testCommand, log.state.environment.key]);
  let last = lastRead.get(workspace);
  if (last?.key !== key) {
    const askTool = (command: string): Promise<string | undefined> => outputOf(run, command);
    last = { key, read: readMonorepo({ root: workspace.root, testCommand, askTool }) };
    lastRead.set(workspace, last);
  }
  return findAffected(await last.read, changes);
}

async function outputOf(run: RunContext, command: string): Promise<string | undefined> {
  const executor = executorFor(run, { kind: 'tests', sandbox: sandboxLevelOf(run.log.state) });
  let stdout = '';
  const { exitCode } = await executor.run({
    command,
    cwd: run.workspace.root,
    // Left alone, npx would download a tool that the project has not installed.
    env: { ...NO_TASK_CACHE, npm_config_yes: 'false' },
    timeoutMs: GRAPH_TIMEOUT_MS,
    onStdout(text) {
      stdout += text;
    },
  });
  return exitCode === 0 ? stdout : undefined;
}

/** Every script outside these folders, since only the runner knows which of them are tests. */
export async function scriptsOutside(root: string, folders: string[]): Promise<TestSelection> {
  const files = await filesBelow(
    root,
    (folder) => !folders.includes(folder) && !folder.endsWith('node_modules'),
  );
  return { files: files.filter((file) => !NO_SCRIPT.test(file)) };
}
