// The second model's own run: a copy of the old files, and a record that the first never reads.
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { JOURNAL_FORMAT, type NewEvent } from '../../domain/events';
import type { SnapshotId } from '../../domain/files';
import type { Recorder } from '../../domain/ports';
import { type RunContext, withoutSecrets } from '../../evidence';
import { applyEvent, initialState } from '../../state';
import { openWorkspace } from '../../workspace';

const MOST_TURNS = 25;

/** Lends the run, and removes its copy afterwards. */
export async function withSideRun<Value>(
  main: RunContext,
  signal: AbortSignal,
  use: (side: RunContext) => Promise<Value>,
): Promise<Value> {
  const { store, host } = main;
  const { id, base, options } = main.log.state;
  const { appRoot } = host;
  // The workspace lends one copy at a time, and the tests of the run need that one.
  const root = main.workspace.root;
  const lender = await openWorkspace({ root, storeDir: store.snapshotsFolder, appRoot });
  const storeDir = join(store.runFolder(id), 'second-opinion');
  try {
    return await lender.withScratch(base, { carry: options.carry, signal }, async (copy) => {
      const workspace = await openWorkspace({ root: copy.root, storeDir, appRoot });
      await workspace.prepareToWrite();
      return use({
        workspace,
        store,
        log: sideLog(main, copy.root, await workspace.snapshot()),
        // With no user, whatever needs approval is denied.
        host: { home: host.home, assetsDir: host.assetsDir, appRoot, secrets: host.secrets },
        executor: main.executor,
        unsavedFiles: () => Promise.resolve([]),
      });
    });
  } finally {
    await lender.dropScratch();
    await rm(storeDir, { recursive: true, force: true });
  }
}

/** It is kept in memory. Only what its requests cost goes into the run's journal. */
function sideLog(main: RunContext, root: string, base: SnapshotId): Recorder {
  const { id, goal, options, environment } = main.log.state;
  const state = initialState({
    type: 'started',
    at: Date.now(),
    format: JOURNAL_FORMAT,
    id,
    kind: 'fix',
    root,
    goal,
    base,
    environment,
    options: {
      ...options,
      scope: [],
      plan: false,
      approve: 'none',
      askBeforeEdits: false,
      secondOpinion: false,
      maxTurns: Math.min(options.maxTurns, MOST_TURNS),
    },
  });
  return {
    state,
    flush: () => main.log.flush(),
    write: () => main.log.write(),
    record(event) {
      applyEvent(state, withoutSecrets({ ...event, at: Date.now() }, main.host));
      passOnCost(main, event);
    },
  };
}

function passOnCost({ log }: RunContext, event: NewEvent): void {
  const { type } = event;
  if (type !== 'replied' && type !== 'aside-replied' && type !== 'request-failed') return;
  log.record({ type: 'opinion-spent', usage: event.usage });
}
