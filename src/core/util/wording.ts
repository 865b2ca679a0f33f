/** Room for the line that says how much was cut. */
const CUT_NOTE_LENGTH = 60;
const HALF_PAIR_AT_EDGE = /^[\udc00-\udfff]|[\ud800-\udbff]$/g;

/** "1 test", "3 tests". */
export function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? '' : 's'}`;
}

/** A name on one line, in backticks. */
export function quoted(name: string): string {
  const oneLine = name.replace(/\s+/g, ' ').replaceAll('`', "'");
  return `\`${shortened(oneLine, 200)}\``;
}

/** "a, b and 4 more". */
export function listed(items: readonly string[], limit = 5): string {
  const shown = items.slice(0, limit).join(', ');
  return items.length > limit ? `${shown} and ${items.length - limit} more` : shown;
}

export function listedNames(names: readonly string[], limit?: number): string {
  return listed(names.map(quoted), limit);
}

export function shortened(text: string, limit: number): string {
  return text.length <= limit ? text : `${wholeCharacters(text.slice(0, limit - 1))}…`;
}

/** The start and the end of a text that is too long, saying how much is left out. */
export function headAndTail(text: string, limit: number): string {
  if (text.length <= limit) return text;
  const half = Math.max(1, Math.floor((limit - CUT_NOTE_LENGTH) / 2));
  const head = wholeCharacters(text.slice(0, half));
  const tail = wholeCharacters(text.slice(-half));
  return `${head}\n[… ${text.length - 2 * half} characters cut …]\n${tail}`;
}

/** Some services refuse a request that holds half a surrogate pair. */
function wholeCharacters(text: string): string {
  return text.replace(HALF_PAIR_AT_EDGE, '');
}
