import * as z from 'zod';

/** `undefined` for what is not JSON. */
export function parseJson(text: string): unknown {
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
export function ifValid<Schema extends z.ZodType>(schema: Schema): z.ZodCatch<z.ZodOptional<Schema>> {
  return schema.optional().catch(undefined);
}

export const tokenCountSchema = z.number().nonnegative();

/** Follows JSON that arrives in pieces, in linear time, far enough to say whether its outermost bracket has closed. */
export class JsonProgress {
  private depth = 0;
  private started = false;
  private inString = false;
  private escaped = false;

  get state(): 'unstarted' | 'open' | 'closed' {
    if (!this.started) return 'unstarted';
    return this.depth > 0 ? 'open' : 'closed';
  }

  add(piece: string): void {
    for (const character of piece) {
      if (this.escaped) this.escaped = false;
      else if (character === '"') this.inString = !this.inString;
      else if (this.inString) this.escaped = character === '\\';
      else if (character === '}' || character === ']') this.depth--;
      else if (character === '{' || character === '[') {
        this.depth++;
        this.started = true;
      }
    }
  }
}
