/** Enough to keep the file system's threads busy. */
const AT_ONCE = 16;

/**
 * After a failure nothing more is started, and the failure is thrown once the started work has
 * ended.
 */
export async function forEachLimited<T>(
  items: Iterable<T>,
  work: (item: T) => Promise<void>,
  atOnce = AT_ONCE,
): Promise<void> {
  const iterator = items[Symbol.iterator]();
  const failures: unknown[] = [];
  const worker = async (): Promise<void> => {
    try {
      for (let next = iterator.next(); !next.done; next = iterator.next()) {
        await work(next.value);
        if (failures.length > 0) return;
      }
    } catch (error) {
      failures.push(error);
    }
  };
  const workers = Array.isArray(items) ? Math.min(atOnce, items.length) : atOnce;
  await Promise.all(Array.from({ length: workers }, worker));
  if (failures.length > 0) throw failures[0];
}

/** Visits a tree level by level. `visit` gives the nodes below the one that it got. */
export async function descend<T>(start: T[], visit: (node: T) => Promise<T[]>): Promise<void> {
  let level = start;
  while (level.length > 0) {
    const below: T[][] = [];
    await forEachLimited(level, async (node) => {
      below.push(await visit(node));
    });
    level = below.flat();
  }
}

/** Runs jobs one at a time, in the order given. */
export class Queue {
  #tail: Promise<unknown> = Promise.resolve();

  run<T>(job: () => Promise<T>): Promise<T> {
    const result = this.#tail.then(job);
    this.#tail = result.catch(() => undefined);
    return result;
  }
}

export async function waitAtMost(ms: number, event: Promise<unknown>): Promise<void> {
  let timer: ReturnType<typeof setTimeout> | undefined;
  const timeout = new Promise((resolve) => {
    // On a busy event loop the timer can fire with output still unread; one more turn reads it.
    timer = setTimeout(() => setImmediate(resolve), ms);
  });
  await Promise.race([event, timeout]);
  clearTimeout(timer);
}
