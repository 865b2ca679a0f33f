// JSON with comments, as people write their settings.
import { parse, type ParseError, printParseErrorCode } from 'jsonc-parser';
import * as z from 'zod';

const objectSchema = z.record(z.string(), z.unknown());

/** An empty text is an empty object. `example` is for the message. */
export function parseObject(text: string, example: string): Record<string, unknown> {
  const errors: ParseError[] = [];
  const value: unknown = parse(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  if (errors.length > 0) throw syntaxError(text, errors);
  const object = objectSchema.safeParse(value === undefined ? {} : value).data;
  if (!object) throw new Error(`It must hold one object, such as ${example}.`);
  return object;
}

/** Names the line of the first fault. */
export function syntaxError(text: string, [fault]: ParseError[]): Error {
  const line = text.slice(0, fault?.offset).split('\n').length;
  const cause = fault ? ` (${printParseErrorCode(fault.error)})` : '';
  return new Error(`Line ${line} is not valid JSON${cause}.`);
}
