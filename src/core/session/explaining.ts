import { UsageError } from '../domain/errors';
import type { Explanation } from '../domain/explanation';
import type { FileUnderReview } from '../domain/review';
import type { ExplainRequest } from '../domain/session';
import type { RunContext } from '../evidence';
import { withinBudget } from '../strength/budget';
import { explain } from '../strength/explain';
import { planRemoval, type Removal } from '../strength/remove-unneeded';
import { listed } from '../util/wording';
import { whileIdle } from './idle-work';

interface Watcher {
  onUpdate: (explanation: Explanation) => void;
  isNoting: () => boolean;
}

const DEFAULT_BUDGET_SECONDS = 300;

/** Labels hunks until it is cancelled, its time is spent, or it has to give way. */
export function explainWhileIdle(
  run: RunContext,
  { signal, budgetSeconds = DEFAULT_BUDGET_SECONDS }: ExplainRequest,
  { onUpdate, isNoting }: Watcher,
): Promise<Explanation> {
  async function work(idle: AbortSignal): Promise<Explanation> {
    const explanation = await withinBudget(budgetSeconds * 1000, idle, (inTime) =>
      explain(run, inTime, onUpdate),
    );
    onUpdate(explanation);
    return explanation;
  }
  return whileIdle(run, { signal, isNoting, work });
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
