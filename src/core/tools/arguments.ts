import * as z from 'zod';
import { messageOf, Refusal } from '../domain/errors';
import { parseJson } from '../util/json';
import type { Tool } from './tool';

const objectSchema = z.record(z.string(), z.unknown());

/**
 * Forgives `null` for an absent argument, and a number or a list written as a string. Broken JSON
 * is never repaired.
 */
export function parseArguments(tool: Tool, json: string): unknown {
  const entries = Object.entries(parseObject(tool, json));
  const given = Object.fromEntries(entries.filter(([, value]) => value !== null));
  const asGiven = tool.input.safeParse(given);
  if (asGiven.success) return asGiven.data;

  const { issues } = asGiven.error;
  for (const { path } of issues) {
    const name = String(path[0]);
    if (name in given) given[name] = unquoted(given[name]);
  }
  const asMeant = tool.input.safeParse(given);
  if (asMeant.success) return asMeant.data;
  const faults = issues.map(({ path, message }) => `${path.join('.')}: ${message}`);
  throw new Refusal(`Bad arguments for ${tool.name}. ${faults.join('; ')}.`, usageOf(tool));
}

/** It parses the JSON itself, since the parser's message shows the model where the fault is. */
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

function unquoted(value: unknown): unknown {
  if (typeof value !== 'string') return value;
  return parseJson(value) ?? value;
}

function usageOf({ name, input }: Tool): string {
  const { properties = {}, required = [] } = z.toJSONSchema(input, { io: 'input' });
  const parameters = Object.keys(properties).map((key) =>
    required.includes(key) ? key : `${key} (optional)`,
  );
  return `Call ${name} with ${parameters.join(', ')}.`;
}
