/** The longest delay that a timer takes. */
const LONGEST_MS = 2 ** 31 - 1;

/** The work gets a signal that is also aborted once the time is spent. */
export async function withinBudget<Value>(
  budgetMs: number,
  signal: AbortSignal,
  work: (signal: AbortSignal) => Promise<Value>,
): Promise<Value> {
  const deadline = new AbortController();
  const timer = setTimeout(() => deadline.abort(), Math.min(budgetMs, LONGEST_MS));
  try {
    return await work(AbortSignal.any([signal, deadline.signal]));
  } finally {
    clearTimeout(timer);
  }
}
