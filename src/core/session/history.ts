import { join } from 'node:path';
import * as z from 'zod';
import { messageOf, UsageError } from '../domain/errors';
import { runModeSchema, stopReasonSchema } from '../domain/events';
import type { Host } from '../domain/ports';
import { runOutcomeSchema } from '../domain/result';
import type { RunListing, Session } from '../domain/session';
import { Journal, lockedRunId, type Store, type StoredRun } from '../journal';
import { reduce } from '../state';
import { resultOf } from './result';
import { RunLog } from './run-log';
import { RunSession } from './session';
import { openHandle, storeOf } from './workspace-handle';

/** Spares reading every journal for a list. It holds while the journal has the same size. */
const cachedListingSchema = z.object({
  journalBytes: z.number(),
  listing: z.object({
    id: z.string(),
    kind: runModeSchema,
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

interface RunQuery {
  root: string;
  /** An id, or an end of one that only one run has. Without it, the latest run is opened. */
  runId?: string;
  /** Passes over runs that only judged a change. */
  mode?: 'fix';
  /** With `mode`, prefers any other run to one that never got a reply, as with a wrong key. */
  withTurns?: boolean;
  /** Passes over the runs for which this is false. */
  fits?: (listing: RunListing) => boolean;
}

export async function openRun(host: Host, query: RunQuery): Promise<Session> {
  const { store, root } = await storeOf(host, query.root);
  const id =
    query.runId === undefined
      ? await findLatest(store, { ...query, root })
      : await findById(store, root, query.runId);
  const log = await RunLog.open(new Journal(store.journalPath(id)), host);
  return new RunSession(host, await openHandle(host, root), log);
}

export async function listRuns(host: Host, folder: string): Promise<RunListing[]> {
  const { store } = await storeOf(host, folder);
  const listings: RunListing[] = [];
  const lockedId = await lockedRunId(store.lockPath);
  for (const run of await store.runs()) {
    const listing = await listingOf(store, run);
    listings.push({ ...listing, isLive: run.id === lockedId && !listing.stopReason });
  }
  return listings;
}

async function findLatest(store: Store, query: RunQuery): Promise<string> {
  const { root, mode, withTurns, fits } = query;
  let latestUnanswered: string | undefined;
  for (const run of await store.runs()) {
    if (!mode && !fits) return run.id;
    const listing = await listingOf(store, run);
    if ((mode && listing.kind !== mode) || (fits && !fits(listing))) continue;
    const gotNoReply = listing.turns === 0 && listing.stopReason === 'model-error';
    if (!withTurns || !gotNoReply) return run.id;
    latestUnanswered ??= run.id;
  }
  if (latestUnanswered !== undefined) return latestUnanswered;
  throw new UsageError(`There is no ${mode ?? 'run'} of ${root} yet. Start one with a task.`);
}

async function findById(store: Store, root: string, runId: string): Promise<string> {
  const runs = await store.runs();
  const [match, ...others] = runs.filter(({ id }) => id.endsWith(runId));
  if (match && others.length === 0) return match.id;
  const howMany = match ? 'More than one' : 'No';
  throw new UsageError(
    `${howMany} run of ${root} has the id ${runId}. Take one from the list of runs.`,
  );
}

async function listingOf(store: Store, { id, journalBytes }: StoredRun): Promise<RunListing> {
  const path = join(store.runFolder(id), 'listing.json');
  const cached = await store.readJson(path, cachedListingSchema);
  if (cached?.journalBytes === journalBytes) return cached.listing;
  try {
    const listing = await readListing(store, id);
    await store.writeJson(path, { journalBytes, listing }).catch(() => undefined);
    return listing;
  } catch (error) {
    return unreadableListing(id, error);
  }
}

async function readListing(store: Store, id: string): Promise<RunListing> {
  const state = reduce(await new Journal(store.journalPath(id)).read());
  const { outcome, label, stopReason, counts, changedFiles } = resultOf(state);
  const { mode, goal, startedAt } = state;
  return {
    id,
    kind: mode,
    goal,
    startedAt,
    outcome,
    headline: label,
    stopReason,
    turns: counts.turns,
    changedFiles,
  };
}

function unreadableListing(id: string, error: unknown): RunListing {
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
