/** The items without the others. Keys can repeat, so each of `others` cancels one item only. */
export function subtract<Item>(
  items: readonly Item[],
  others: readonly Item[],
  keyOf: (item: Item) => string,
): Item[] {
  const toCancel = new Map<string, number>();
  for (const key of others.map(keyOf)) toCancel.set(key, (toCancel.get(key) ?? 0) + 1);
  return items.filter((item) => {
    const count = toCancel.get(keyOf(item)) ?? 0;
    toCancel.set(keyOf(item), count - 1);
    return count <= 0;
  });
}

/** The words of a text that has one space between them. */
export function wordSet(words: string): Set<string> {
  return new Set(words.split(' '));
}
