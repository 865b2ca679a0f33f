// JSON as model services send it: in pieces, loosely typed, and sometimes hostile.
import * as z from 'zod';
import { parseJson } from '../util/json';

const MAX_DEPTH = 500;

/** Also `undefined` for nesting so deep that writing it out again would overflow the stack. */
export function parseServiceJson(text: string): unknown {
  const couldBeTooDeep = text.length > 2 * MAX_DEPTH;
  if (couldBeTooDeep && new JsonProgress().add(text).deepest > MAX_DEPTH) return undefined;
  return parseJson(text);
}

export function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** For a field that a reply can do without: null, or a value of another type, reads as absent. */
export function ifValid<Schema extends z.ZodType>(
  schema: Schema,
): z.ZodCatch<z.ZodOptional<Schema>> {
  return schema.optional().catch(undefined);
}

export const tokenCountSchema = z.number().nonnegative();

/** Some servers send arguments as an object, not as its JSON. */
export function argumentsText(value: unknown): string {
  if (value === undefined || value === null) return '';
  return typeof value === 'string' ? value : JSON.stringify(value);
}

export function isUnclosedJson(text: string): boolean {
  return new JsonProgress().add(text).state === 'open';
}

/** Counts the brackets of JSON that arrives in pieces, to say when the outermost has closed. */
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
      else if (character === '{' || character === '[') this.depth++;
      this.deepest = Math.max(this.deepest, this.depth);
    }
    return this;
  }
}
