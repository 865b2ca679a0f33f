import { UsageError } from '../domain/errors';
import type { Explanation } from '../domain/explanation';
import type { FileUnderReview } from '../domain/review';
import type { ExplainRequest } from '../domain/session';
import type { RunContext } from '../evidence';
import { explain } from '../strength/explain';
import { planRemoval, type Removal } from '../strength/remove-unneeded';
import { isLocked } from '../journal';
import { listed } from '../util/wording';

interface Labelling {
  interruption: AbortController;
  ended: Promise<unknown>;
}

interface Watcher {
  onUpdate: (explanation: Explanation) => void;
  /** Whether the lock is held only to note a decision, which changes no file. */
  isNoting: () => boolean;
}

const DEFAULT_BUDGET_SECONDS = 300;
const POLL_MS = 250;

/** By workspace root. Labelling holds no lock, so that it never keeps a run from starting. */
const underWay = new Map<string, Labelling>();

/** Resolves once no test of a labelling in this process is running there. */
export async function interruptExplaining(root: string): Promise<void> {
  const labelling = underWay.get(root);
  labelling?.interruption.abort();
  await labelling?.ended;
}

/** Labels hunks until it is cancelled, its time is spent, or anything takes the lock. */
export function explainWhileIdle(
  run: RunContext,
  request: ExplainRequest,
  watcher: Watcher,
): Promise<Explanation> {
  const { root } = run.workspace;
  const interruption = new AbortController();
  const explaining = interruptExplaining(root).then(() =>
    explainUntilInterrupted(run, request, interruption, watcher),
  );
  underWay.set(root, { interruption, ended: explaining.catch(() => undefined) });
  return explaining;
}

async function explainUntilInterrupted(
  run: RunContext,
  { signal, budgetSeconds = DEFAULT_BUDGET_SECONDS }: ExplainRequest,
  interruption: AbortController,
  { onUpdate, isNoting }: Watcher,
): Promise<Explanation> {
  async function interruptIfLocked(): Promise<void> {
    if (isNoting()) return;
    if ((await isLocked(run.store.lockPath)) && !isNoting()) interruption.abort();
  }

  await interruptIfLocked();
  // If it is interrupted already, the scratch copy belongs to the operation that holds the lock.
  const ownsScratch = !interruption.signal.aborted;
  const poll = setInterval(() => {
    void interruptIfLocked();
  }, POLL_MS);
  const deadline = setTimeout(() => interruption.abort(), budgetSeconds * 1000);
  try {
    const explanation = await explain(
      run,
      AbortSignal.any([signal, interruption.signal]),
      onUpdate,
    );
    onUpdate(explanation);
    return explanation;
  } finally {
    clearInterval(poll);
    clearTimeout(deadline);
    if (ownsScratch) await run.workspace.dropScratch();
  }
}

/** The proof is about the saved files, and saving would make it stale. */
export async function refuseUnsaved(run: RunContext): Promise<void> {
  const unsaved = await run.unsavedFiles();
  if (unsaved.length === 0) return;
  throw new UsageError(
    `Nothing was undone, because of unsaved edits in ${listed(unsaved, 5)}. Save, and verify again.`,
  );
}

/** The pending hunks of the run that can go together. To be called under the lock. */
export async function findUnneededHunks(
  run: RunContext,
  explanation: Explanation,
  review: FileUnderReview[],
  signal: AbortSignal,
): Promise<Removal> {
  try {
    return await planRemoval(run, explanation, review, signal);
  } catch (error) {
    if (signal.aborted) return { files: [], needed: 0 };
    throw error;
  } finally {
    await run.workspace.dropScratch();
  }
}
