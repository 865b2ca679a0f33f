import { compare } from './comparison';
import { environmentOfRun } from './environment';
import { withNatures } from './nature';
import type { RunContext } from './run-context';
import { gatherShortcutFacts } from './shortcuts';

/** Rehashes the workspace, since a watcher is only a hint, and compares it with the base. */
export async function observe(run: RunContext): Promise<void> {
  const { log, workspace } = run;
  const [snapshot, environment] = await Promise.all([
    workspace.snapshot(),
    environmentOfRun(workspace, log.state),
  ]);
  const parted = await withNatures(workspace, await compare(run, snapshot));
  const shortcuts = await gatherShortcutFacts(run, { ...parted, environment });
  const comparison = { ...parted, shortcuts };
  const unsaved = await run.unsavedFiles();

  // Both can be large, so the journal takes them only when they are new.
  const known = log.state.comparisons.get(snapshot);
  const isNewComparison = JSON.stringify(comparison) !== JSON.stringify(known);
  const isNewEnvironment = environment.key !== log.state.environment.key;
  if (isNewComparison) log.record({ type: 'compared', comparison });
  log.record({
    type: 'observed',
    snapshot,
    unsaved,
    environment: isNewEnvironment ? environment : undefined,
  });
}
