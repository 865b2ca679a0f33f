import * as z from 'zod';
import type { ToolSpec } from '../domain/model';
import type { Tool } from './tool';

/**
 * Keywords that cost tokens, and that some services refuse. The arguments are validated here
 * anyway. A large `maxLength` makes llama.cpp drop the grammar that keeps every call well formed.
 */
const LEFT_OUT = [
  'additionalProperties',
  'minimum',
  'maximum',
  'exclusiveMinimum',
  'minLength',
  'maxLength',
  'default',
] as const;

/** The tool as the model is told it. */
export function specOf({ name, description, input, parameters: given }: Tool): ToolSpec {
  if (given) return { name, description, parameters: given };
  const parameters = z.toJSONSchema(input, {
    io: 'input',
    // This visits schemas alone, so a parameter that is named like a keyword stays.
    override: ({ jsonSchema }) => {
      for (const keyword of LEFT_OUT) Reflect.deleteProperty(jsonSchema, keyword);
    },
  });
  delete parameters.$schema;
  return { name, description, parameters: { ...parameters } };
}
