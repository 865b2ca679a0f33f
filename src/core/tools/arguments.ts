import * as z from 'zod';
import { messageOf, Refusal } from '../domain/errors';
import type { Tool } from './tool';

const objectSchema = z.record(z.string(), z.unknown());

/** Forgives `null` for an absent argument, and a number or a list written as a string. Broken JSON is never repaired. */
export function parseArguments(tool: Tool, json: string): unknown {
  const given = Object.fromEntries(
    Object.entries(parseObject(tool, json)).filter(([, value]) => value !== null),
  );
  const first = tool.input.safeParse(given);
  if (first.success) return first.data;

  for (const {
    path: [name],
  } of first.error.issues) {
    if (typeof name === 'string' && typeof given[name] === 'string')
      given[name] = decoded(given[name]);
  }
  const second = tool.input.safeParse(given);
  if (second.success) return second.data;
  const faults = first.error.issues
    .map(({ path, message }) => `${path.join('.')}: ${message}`)
    .join('; ');
  throw new Refusal(`Bad arguments for ${tool.name}. ${faults}.`, usageOf(tool));
}

function parseObject(tool: Tool, json: string): Record<string, unknown> {
  try {
    return objectSchema.parse(JSON.parse(json.trim() || '{}'));
  } catch (error) {
    const cause = error instanceof SyntaxError ? ` (${messageOf(error)})` : '';
    throw new Refusal(
      `The arguments of ${tool.name} are not a JSON object${cause}, so nothing was done.`,
      `${usageOf(tool)} If they were cut off, send a smaller edit.`,
    );
  }
}

function decoded(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}

function usageOf({ name, input }: Tool): string {
  const { properties = {}, required = [] } = z.toJSONSchema(input, { io: 'input' });
  return `Call ${name} with ${Object.keys(properties)
    .map((key) => (required.includes(key) ? key : `${key} (optional)`))
    .join(', ')}.`;
}
