import * as vscode from 'vscode';
import * as z from 'zod';
import { messageOf } from '../core/domain/errors';
import { reasoningLevelSchema } from '../core/domain/model';
import { runOptionsSchema } from '../core/domain/options';
import type { RunOptions } from '../core/domain/options';
import type { ToolServers } from '../core/domain/tool-servers';
import { parseServers, PROTOCOL_NAMES } from '../core/session';
import { Problem, commandButton } from './problems';

const SECTION = 'proofloop';

const checkSchema = runOptionsSchema.pick({
  testCommand: true,
  buildCommand: true,
  affected: true,
  sandbox: true,
  junit: true,
  extraChecks: true,
  carry: true,
  source: true,
  tests: true,
  commandTimeoutSeconds: true,
});
const loopSchema = runOptionsSchema.pick({
  approve: true,
  askBeforeEdits: true,
  contextWindow: true,
  maxTurns: true,
  maxToolCalls: true,
  maxTokens: true,
  maxMinutes: true,
  maxRisky: true,
  maxCost: true,
  inputPrice: true,
  cachedPrice: true,
  outputPrice: true,
});
const modelSchema = runOptionsSchema.pick({ temperature: true, idleTimeoutSeconds: true }).extend({
  provider: z.enum(['endpoint', 'vscode']),
  baseUrl: z.string().trim().optional(),
  model: z.string().trim().optional(),
  fallbackModel: z.string().trim().optional(),
  secondModel: z.string().trim().optional(),
  api: z.enum(['auto', ...PROTOCOL_NAMES]).transform((api) => (api === 'auto' ? undefined : api)),
  reasoning: z
    .enum(['auto', ...reasoningLevelSchema.options])
    .transform((level) => (level === 'auto' ? undefined : level)),
});
const labelSchema = z.object({ labelHunks: z.boolean(), labelSeconds: z.number().positive() });
const faultSchema = z.object({
  plantFaults: z.boolean(),
  plantSeconds: z.number().positive().optional(),
});
const opinionSchema = z.object({ secondOpinion: z.boolean() });
const allowListSchema = z.object({ allowedCommands: z.array(z.string()).default([]) });

export type ModelSettings = z.infer<typeof modelSchema>;

/** The settings editor has no "unset": it writes null, an empty text or an empty list. */
function isUnset(value: unknown): boolean {
  if (Array.isArray(value)) return value.length === 0;
  return value === undefined || value === null || value === '';
}

function withoutUnset(entries: (readonly [string, unknown])[]): Record<string, unknown> {
  return Object.fromEntries(entries.filter(([, value]) => !isUnset(value)));
}

function read<Schema extends z.ZodObject>(schema: Schema, folder?: vscode.Uri): z.output<Schema> {
  const configuration = vscode.workspace.getConfiguration(SECTION, folder);
  const values = Object.keys(schema.shape).map((name) => [name, configuration.get(name)] as const);
  const parsed = schema.safeParse(withoutUnset(values));
  if (parsed.success) return parsed.data;
  const [issue] = parsed.error.issues;
  throw badSetting(String(issue?.path[0]), issue?.message ?? '');
}

export function badSetting(name: string, reason: string): Problem {
  const id = `${SECTION}.${name}`;
  return new Problem(
    `The setting ${id} cannot be used. ${reason}`,
    commandButton('Open the setting', 'workbench.action.openSettings', id),
  );
}

/** Unset settings are left out, so that a run which began with such an option keeps it. */
export function checkOptions(folder: vscode.Uri): Partial<RunOptions> {
  return withoutUnset(Object.entries(read(checkSchema, folder)));
}

export function runOptions(folder: vscode.Uri): Partial<RunOptions> {
  const loop = read(loopSchema);
  const hasPrices = loop.inputPrice !== undefined && loop.outputPrice !== undefined;
  if (loop.maxCost !== undefined && !hasPrices) {
    throw badSetting('maxCost', 'It needs proofloop.inputPrice and proofloop.outputPrice.');
  }
  return { ...checkOptions(folder), ...loop };
}

export const modelSettings = (): ModelSettings => read(modelSchema);
export const labelSettings = (folder: vscode.Uri): z.infer<typeof labelSchema> =>
  read(labelSchema, folder);
export const faultSettings = (folder: vscode.Uri): z.infer<typeof faultSchema> =>
  read(faultSchema, folder);
export const wantsSecondOpinion = (): boolean => read(opinionSchema).secondOpinion;
export const allowedCommands = (): string[] => read(allowListSchema).allowedCommands;

/** From the user's own settings alone, so that no repository can start a server. */
export function toolServers(): ToolServers {
  const written = vscode.workspace.getConfiguration(SECTION).inspect('mcpServers')?.globalValue;
  try {
    return { configs: parseServers(written ?? {}) };
  } catch (error) {
    throw badSetting('mcpServers', messageOf(error));
  }
}

/** `undefined` puts a setting back to its default. */
export async function saveModelSettings(values: Partial<ModelSettings>): Promise<void> {
  const configuration = vscode.workspace.getConfiguration(SECTION);
  for (const [name, value] of Object.entries(values)) {
    await configuration.update(name, value, vscode.ConfigurationTarget.Global);
  }
}
