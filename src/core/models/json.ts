import * as z from 'zod';

const MAX_DEPTH = 500;

/** `undefined` for what is not JSON, or is nested so deeply that writing it out again would overflow the stack. */
export function parseJson(text: string): unknown {
  if (text.length > 2 * MAX_DEPTH && new JsonProgress().add(text).deepest > MAX_DEPTH)
    return undefined;
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

export function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** For a field that a reply is usable without: null, or a value of another type, reads as absent. */
export function ifValid<Schema extends z.ZodType>(
  schema: Schema,
): z.ZodCatch<z.ZodOptional<Schema>> {
  return schema.optional().catch(undefined);
}

export const tokenCountSchema = z.number().nonnegative();

export function isUnclosedJson(text: string): boolean {
  return new JsonProgress().add(text).state === 'open';
}

/** Follows JSON that arrives in pieces, in linear time, far enough to say whether its outermost bracket has closed. */
export class JsonProgress {
  deepest = 0;
  private depth = 0;
  private inString = false;
  private escaped = false;

  get state(): 'unstarted' | 'open' | 'closed' {
    if (this.deepest === 0) return 'unstarted';
    return this.depth > 0 ? 'open' : 'closed';
  }

  add(piece: string): this {
    for (const character of piece) {
      if (this.escaped) this.escaped = false;
      else if (character === '"') this.inString = !this.inString;
      else if (this.inString) this.escaped = character === '\\';
      else if (character === '}' || character === ']') this.depth--;
      else if (character === '{' || character === '[')
        this.deepest = Math.max(this.deepest, ++this.depth);
    }
    return this;
  }
}
