import * as z from 'zod';
import { messageOf, Refusal } from '../domain/errors';
import { parseJson } from '../util/json';
import { listedNames } from '../util/wording';
import type { Tool } from './tool';

type JsonSchema = z.core.JSONSchema.JSONSchema;

const LISTED_NAMES = 10;
const objectSchema = z.record(z.string(), z.unknown());
const schemas = new WeakMap<Tool, JsonSchema>();

/**
 * Forgives `null` for an absent argument, and a number or a list written as a string. Broken JSON
 * is never repaired, and no argument is dropped: the model would take the call for what it asked.
 */
export function parseArguments(tool: Tool, json: string): unknown {
  const sent = parseObject(tool, json);
  if (tool.parameters) return withKnownNames(tool, sent);
  const given = Object.fromEntries(Object.entries(sent).filter(([, value]) => value !== null));
  const asGiven = tool.input.safeParse(given);
  const issues = asGiven.error?.issues ?? [];
  for (const { path } of issues) {
    const name = String(path[0]);
    if (name in given) given[name] = unquoted(given[name]);
  }
  const asMeant = asGiven.success ? asGiven : tool.input.safeParse(given);

  const unknown = unknownNames({ ...sent, ...given }, schemaOf(tool), '');
  if (asMeant.success && unknown.length === 0) return asMeant.data;
  const faults = asMeant.success
    ? []
    : issues.map(({ path, message }) => `${path.join('.')}: ${message}`);
  if (unknown.length > 0) faults.unshift(`It does not know ${listedNames(unknown, LISTED_NAMES)}`);
  throw new Refusal(
    `Bad arguments for ${tool.name}, so nothing was done. ${faults.join('; ')}.`,
    usageOf(tool),
  );
}

/** Whoever defined the tool checks the rest, but might drop an unknown argument without a word. */
function withKnownNames(tool: Tool, sent: Record<string, unknown>): Record<string, unknown> {
  const { properties = {}, additionalProperties, patternProperties, $ref } = schemaOf(tool);
  const isOpen = [additionalProperties, patternProperties, $ref].some(Boolean);
  const unknown = Object.keys(sent).filter((name) => !Object.hasOwn(properties, name));
  if (isOpen || unknown.length === 0) return sent;
  throw new Refusal(
    `Bad arguments for ${tool.name}, so nothing was done. It does not know ${listedNames(unknown, LISTED_NAMES)}.`,
    usageOf(tool),
  );
}

/** The keys that the schema has no place for, at any depth. */
function unknownNames(value: unknown, schema: unknown, prefix: string): string[] {
  const { properties, items, additionalProperties } = (schema ?? {}) as JsonSchema;
  if (Array.isArray(value)) {
    return value.flatMap((item, index) => unknownNames(item, items, `${prefix}${index}.`));
  }
  if (!properties || typeof value !== 'object' || value === null) return [];
  return Object.entries(value).flatMap(([key, inner]) => {
    const name = prefix + key;
    if (Object.hasOwn(properties, key)) return unknownNames(inner, properties[key], `${name}.`);
    return additionalProperties ? [] : [name];
  });
}

function schemaOf(tool: Tool): JsonSchema {
  if (tool.parameters) return tool.parameters;
  const schema = schemas.get(tool) ?? z.toJSONSchema(tool.input, { io: 'input' });
  schemas.set(tool, schema);
  return schema;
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

function usageOf(tool: Tool): string {
  const { properties = {}, required = [] } = schemaOf(tool);
  const parameters = Object.keys(properties).map((key) =>
    required.includes(key) ? key : `${key} (optional)`,
  );
  return `Call ${tool.name} with ${parameters.join(', ')}.`;
}
