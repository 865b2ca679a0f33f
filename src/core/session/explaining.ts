import type { Explanation } from '../domain/explanation';
import { explain, type RunContext } from '../evidence';
import { isLocked } from '../journal';

const DEFAULT_BUDGET_SECONDS = 300;
const POLL_MS = 250;

/** By workspace root. Labelling holds no lock, so that it never keeps a run from starting. */
const underWay = new Map<string, { stop: AbortController; ended: Promise<unknown> }>();

/** Resolves once no test of a labelling in this process is running there. */
export async function interruptExplaining(root: string): Promise<void> {
  const current = underWay.get(root);
  current?.stop.abort();
  await current?.ended;
}

/** Labels hunks until it is cancelled, its time is spent, or anything takes the workspace's lock. */
export function explainWhileIdle(
  run: RunContext,
  {
    signal,
    budgetSeconds = DEFAULT_BUDGET_SECONDS,
  }: { signal: AbortSignal; budgetSeconds?: number },
  onUpdate: (explanation: Explanation) => void,
): Promise<Explanation> {
  const { workspace, store } = run;
  const stop = new AbortController();
  const labelling = interruptExplaining(workspace.root).then(async () => {
    const giveWay = async (): Promise<void> =>
      void ((await isLocked(store.lockPath)) && stop.abort());
    await giveWay();
    const idle = !stop.signal.aborted;
    const timers = [
      setInterval(() => void giveWay(), POLL_MS),
      setTimeout(() => stop.abort(), budgetSeconds * 1000),
    ];
    try {
      const explanation = await explain(run, AbortSignal.any([signal, stop.signal]), onUpdate);
      onUpdate(explanation);
      return explanation;
    } finally {
      for (const timer of timers) clearTimeout(timer);
      // Otherwise the copy is that of the operation which holds the lock.
      if (idle) await workspace.dropScratch();
    }
  });
  underWay.set(workspace.root, { stop, ended: labelling.catch(() => undefined) });
  return labelling;
}
