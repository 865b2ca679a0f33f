// Work that runs tests in a copy and holds no lock, so that it never keeps a run from starting.
import type { RunContext } from '../evidence';
import { isLocked } from '../journal';

export interface IdleWork<Value> {
  signal: AbortSignal;
  /** Whether the lock is held only to note a decision, which changes no file. */
  isNoting: () => boolean;
  /** It must end soon after its signal is aborted. */
  work: (signal: AbortSignal) => Promise<Value>;
}

const POLL_MS = 250;

/** By workspace root. */
const underWay = new Map<string, { interruption: AbortController; ended: Promise<unknown> }>();

/** Resolves once no test of idle work in this process is running there. */
export async function interruptIdleWork(root: string): Promise<void> {
  const earlier = underWay.get(root);
  earlier?.interruption.abort();
  await earlier?.ended;
}

/** Works until it is cancelled, other idle work begins, or anything takes the lock. */
export function whileIdle<Value>(run: RunContext, idle: IdleWork<Value>): Promise<Value> {
  const { root } = run.workspace;
  const interruption = new AbortController();
  const working = interruptIdleWork(root).then(() => untilInterrupted(run, idle, interruption));
  underWay.set(root, { interruption, ended: working.catch(() => undefined) });
  return working;
}

async function untilInterrupted<Value>(
  run: RunContext,
  { signal, isNoting, work }: IdleWork<Value>,
  interruption: AbortController,
): Promise<Value> {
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
  try {
    return await work(AbortSignal.any([signal, interruption.signal]));
  } finally {
    clearInterval(poll);
    if (ownsScratch) await run.workspace.dropScratch();
  }
}
