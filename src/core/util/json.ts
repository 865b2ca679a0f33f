import type * as z from 'zod';

/** `undefined` for text that is not JSON. */
export function parseJson(text: string | undefined): unknown {
  if (text === undefined) return undefined;
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** `undefined` for text that is not JSON, or does not fit the schema. */
export function parseJsonAs<Value>(
  schema: z.ZodType<Value>,
  text: string | undefined,
): Value | undefined {
  return schema.safeParse(parseJson(text)).data;
}
