// The `mcpServers` form, with the spellings of the programs that people copy it from.
import * as z from 'zod';
import { UsageError } from '../domain/errors';
import type { ServerConfig } from '../domain/tool-servers';
import { quoted } from '../util/wording';

const textSchema = z.union([z.string(), z.number(), z.boolean()]).transform(String);
const textsSchema = z.record(z.string(), textSchema).default({});
const entrySchema = z.object({
  type: z.enum(['stdio', 'local', 'http', 'streamable-http', 'streamableHttp', 'sse']).optional(),
  command: z.string().trim().min(1).optional(),
  args: z.array(textSchema).default([]),
  env: textsSchema,
  cwd: z.string().optional(),
  url: z.string().optional(),
  httpUrl: z.string().optional(),
  serverUrl: z.string().optional(),
  headers: textsSchema,
  startTimeoutSeconds: z.number().positive().max(3600).optional(),
  disabled: z.boolean().optional(),
});
const serversSchema = z.record(z.string(), z.unknown());
const SSE_PATH = /\/sse\/?(\?|$)/;

/** Takes the servers by name. Its UsageError quotes no value, since one may be a secret. */
export function parseServers(value: unknown): ServerConfig[] {
  const servers = serversSchema.safeParse(value).data;
  if (!servers) throw new UsageError('The servers must be an object, with an entry for each name.');
  return Object.entries(servers).flatMap(([name, entry]) => parseEntry(name, entry) ?? []);
}

function parseEntry(name: string, value: unknown): ServerConfig | undefined {
  const parsed = entrySchema.safeParse(value);
  if (!parsed.success) {
    const [issue] = parsed.error.issues;
    const field = issue?.path.length ? `has a wrong ${quoted(issue.path.join('.'))}` : 'is wrong';
    throw new UsageError(`The server ${quoted(name)} ${field}. ${issue?.message}.`);
  }
  const { type, command, args, env, cwd, headers, startTimeoutSeconds, disabled } = parsed.data;
  if (disabled) return undefined;

  const url = parsed.data.url ?? parsed.data.httpUrl ?? parsed.data.serverUrl;
  if (command !== undefined && url === undefined) {
    return { name, startTimeoutSeconds, type: 'stdio', command, args, env, cwd };
  }
  if (url !== undefined && command === undefined) {
    const isSse = type === undefined ? SSE_PATH.test(url) : type === 'sse';
    return { name, startTimeoutSeconds, type: isSse ? 'sse' : 'http', url, headers };
  }
  throw new UsageError(`The server ${quoted(name)} needs either a "command" or a "url".`);
}
