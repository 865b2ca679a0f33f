import type { Explanation } from '../domain/explanation';
import type { ExplainRequest, UnneededHunks } from '../domain/session';
import type { RunContext } from '../evidence';
import { explain } from '../strength/explain';
import { removeUnneeded } from '../strength/remove-unneeded';
import { isLocked } from '../journal';
import { applyUndo } from '../review/undo';

interface Labelling {
  interruption: AbortController;
  ended: Promise<unknown>;
}
type OnUpdate = (explanation: Explanation) => void;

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
  onUpdate: OnUpdate,
): Promise<Explanation> {
  const { root } = run.workspace;
  const interruption = new AbortController();
  const explaining = interruptExplaining(root).then(() =>
    explainUntilInterrupted(run, request, interruption, onUpdate),
  );
  underWay.set(root, { interruption, ended: explaining.catch(() => undefined) });
  return explaining;
}

async function explainUntilInterrupted(
  run: RunContext,
  { signal, budgetSeconds = DEFAULT_BUDGET_SECONDS }: ExplainRequest,
  interruption: AbortController,
  onUpdate: OnUpdate,
): Promise<Explanation> {
  async function interruptIfLocked(): Promise<void> {
    if (await isLocked(run.store.lockPath)) interruption.abort();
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

/** Takes back the hunks that the proof does not need. To be called under the lock. */
export async function undoUnneededHunks(
  run: RunContext,
  explanation: Explanation,
  signal: AbortSignal,
): Promise<UnneededHunks> {
  try {
    const { changes, undone, kept } = await removeUnneeded(run, explanation, signal);
    if (changes.length > 0) await applyUndo(run, changes, []);
    return { undone, kept };
  } catch (error) {
    if (signal.aborted) return { undone: 0, kept: 0 };
    throw error;
  } finally {
    await run.workspace.dropScratch();
  }
}
