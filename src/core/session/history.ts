import { join } from 'node:path';
import * as z from 'zod';
import { messageOf, UsageError } from '../domain/errors';
import { stopReasonSchema } from '../domain/events';
import type { Host } from '../domain/ports';
import { runOutcomeSchema } from '../domain/result';
import type { RunListing, Session } from '../domain/session';
import { Journal, type Store } from '../journal';
import { reduce } from '../state';
import { openHandle, storeOf } from './workspace-handle';
import { resultOf } from './result';
import { RunLog } from './run-log';
import { RunSession } from './session';

/** Spares reading every journal for a list. It holds while the journal has the same size. */
const cachedListingSchema = z.object({
  journalBytes: z.number(),
  listing: z.object({
    id: z.string(),
    kind: z.enum(['fix', 'check']),
    goal: z.string(),
    startedAt: z.number(),
    // A listing of 0.1.0 has no outcome, so it fails here and is made anew.
    outcome: runOutcomeSchema,
    headline: z.string(),
    stopReason: stopReasonSchema.optional(),
    turns: z.number(),
    changedFiles: z.array(z.string()),
  }),
});

interface Wanted {
  runId?: string;
  kind?: 'fix';
  /** Passes over runs that never got a reply, as with a wrong key. */
  withTurns?: boolean;
}

/** By its id, or an end of the id that only one run has. Otherwise the latest run, or the latest of a kind. */
export async function openRun(host: Host, request: Wanted & { root: string }): Promise<Session> {
  const { store, root } = await storeOf(host, request.root);
  const id = await findRun(store, root, request);
  const log = await RunLog.open(new Journal(store.journalPath(id)), host);
  return new RunSession(host, await openHandle(host, root), log);
}

export async function listRuns(host: Host, folder: string): Promise<RunListing[]> {
  const { store } = await storeOf(host, folder);
  const listings: RunListing[] = [];
  for (const run of await store.runs()) listings.push(await listingOf(store, run));
  return listings;
}

async function findRun(
  store: Store,
  root: string,
  { runId, kind, withTurns }: Wanted,
): Promise<string> {
  const runs = await store.runs();
  if (runId === undefined) {
    let latest: string | undefined;
    for (const run of runs) {
      const listing = kind && (await listingOf(store, run));
      if (listing && listing.kind !== kind) continue;
      if (!withTurns || listing?.turns !== 0 || listing.stopReason !== 'model-error') return run.id;
      latest ??= run.id;
    }
    if (latest !== undefined) return latest;
    throw new UsageError(
      `There is no ${kind ? 'fix' : 'run'} of ${root} yet. Start one with a task.`,
    );
  }
  const [match, ...others] = runs.filter(({ id }) => id.endsWith(runId));
  if (match && others.length === 0) return match.id;
  throw new UsageError(
    `${match ? 'More than one' : 'No'} run of ${root} has the id ${runId}. Take one from the list of runs.`,
  );
}

async function listingOf(
  store: Store,
  { id, journalBytes }: { id: string; journalBytes: number },
): Promise<RunListing> {
  const path = join(store.runFolder(id), 'listing.json');
  const cached = await store.readJson(path, cachedListingSchema);
  if (cached?.journalBytes === journalBytes) return cached.listing;
  try {
    const state = reduce(await new Journal(store.journalPath(id)).read());
    const { outcome, headline, stopReason, changedFiles } = resultOf(state);
    const listing = {
      id,
      kind: state.mode,
      goal: state.goal,
      startedAt: state.startedAt,
      outcome,
      headline,
      stopReason,
      turns: state.totals.turns,
      changedFiles,
    };
    await store.writeJson(path, { journalBytes, listing }).catch(() => undefined);
    return listing;
  } catch (error) {
    return {
      id,
      kind: 'fix',
      goal: messageOf(error),
      startedAt: 0,
      outcome: 'unreadable',
      headline: 'cannot be opened',
      turns: 0,
      changedFiles: [],
    };
  }
}
