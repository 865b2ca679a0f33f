import * as z from 'zod';
import type { ToolCall } from '../core/domain/model';
import { parseJsonAs } from '../core/util/json';

const argumentsSchema = z.record(z.string(), z.unknown());

/** `undefined` if what the model wrote is not a JSON object. */
export function argumentsOf(call: ToolCall): Record<string, unknown> | undefined {
  return parseJsonAs(argumentsSchema, call.arguments);
}
