/** Room for the line that says how much was cut. */
const CUT_NOTE_LENGTH = 60;
const HALF_PAIR_AT_EDGE = /^[\udc00-\udfff]|[\ud800-\udbff]$/g;
/** What a terminal or a page obeys instead of showing it, and what is no character at all. */
const UNPRINTABLE = /[\p{Cc}\p{Cs}\p{Zl}\p{Zp}\p{Bidi_Control}\p{Noncharacter_Code_Point}]/gu;
const SHORT_ESCAPES: Record<string, string> = { '\n': '\\n', '\r': '\\r', '\t': '\\t' };

/** "1 test", "3 tests". */
export function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? '' : 's'}`;
}

/** A name from a file, a test or a model, on one line. What would not show is written as in JSON. */
export function printableName(name: string): string {
  return name.replace(UNPRINTABLE, escapeOf);
}

/** As `printableName`, for a text that keeps its lines and tabs. */
export function printableText(text: string): string {
  return text
    .replaceAll('\r\n', '\n')
    .replace(UNPRINTABLE, (found) => (found === '\n' || found === '\t' ? found : escapeOf(found)));
}

function escapeOf(character: string): string {
  const codes = character.split('').map((unit) => unit.charCodeAt(0).toString(16).padStart(4, '0'));
  return SHORT_ESCAPES[character] ?? `\\u${codes.join('\\u')}`;
}

/** A name on one line, in backticks. */
export function quoted(name: string): string {
  const oneLine = name.replace(/\s+/g, ' ').replaceAll('`', "'");
  return `\`${printableName(shortened(oneLine, 200))}\``;
}

/** "a, b and 4 more". */
export function listed(items: readonly string[], limit = 5): string {
  const shown = items.slice(0, limit).map(printableName).join(', ');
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

/** A Markdown code block that nothing in `code` can close. */
export function codeBlock(code: string, language: string): string {
  const backtickRuns = code.match(/`+/g) ?? [];
  const longest = backtickRuns.reduce((length, run) => Math.max(length, run.length), 2);
  const fence = '`'.repeat(longest + 1);
  return `${fence}${language}\n${code}\n${fence}`;
}

/** Some services refuse a request that holds half a surrogate pair. */
function wholeCharacters(text: string): string {
  return text.replace(HALF_PAIR_AT_EDGE, '');
}
