/** A word that begins with `@`, and has the caret in it or at its end. */
export interface Mention {
  start: number;
  end: number;
  /** What lies between the `@` and the caret. */
  query: string;
}

const LONGEST_QUERY = 200;
/** The `@` of an address or of a version follows a letter. */
const BEFORE_CARET = /(?:^|[\s(])@(\S*)$/;
const REST_OF_WORD = /^[\w/-]*(\.[\w/-]+)*/;

export function mentionAt(text: string, caret: number): Mention | undefined {
  const query = BEFORE_CARET.exec(text.slice(Math.max(0, caret - LONGEST_QUERY), caret))?.[1];
  if (query === undefined) return undefined;
  const rest = REST_OF_WORD.exec(text.slice(caret))?.[0] ?? '';
  return { start: caret - query.length - 1, end: caret + rest.length, query };
}

/** The text with that name for its mention, and where the caret goes. */
export function completed(
  text: string,
  { start, end }: Mention,
  name: string,
): { text: string; caret: number } {
  const before = `${text.slice(0, start)}@${name} `;
  return { text: before + text.slice(end).replace(/^ /, ''), caret: before.length };
}
