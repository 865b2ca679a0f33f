// The files that --mcp-config names.
import { readFile } from 'node:fs/promises';
import { messageOf, UsageError } from '../core/domain/errors';
import type { ServerConfig, ToolServers } from '../core/domain/tool-servers';
import { decodeText, parseServers } from '../core/session';
import { commandLineFetch } from './fetch';
import type { Flags } from './flags';
import { parseObject } from './jsonc';
import { isTrusted } from './user-options-file';

/**
 * `remembered` is what the run had. A file inside the workspace counts only if this very command
 * names it. Of two servers with one name, the later file's counts.
 */
export async function serversOf(flags: Flags, remembered?: string[]): Promise<ToolServers> {
  const paths = [...(flags.mcpConfig ?? [])];
  if (flags.mcpConfig === undefined) {
    for (const path of remembered ?? flags.usualMcpConfig ?? []) {
      if (await isTrusted(path, flags.cwd)) paths.push(path);
    }
  }
  const configs = (await Promise.all(paths.map(readServersIn))).flat();
  const byName = new Map(configs.map((config) => [config.name, config]));
  return { configs: [...byName.values()], fetch: commandLineFetch };
}

async function readServersIn(path: string): Promise<ServerConfig[]> {
  try {
    const text = decodeText(await readFile(path));
    if (text === undefined) throw new Error('It is not text.');
    const file = parseObject(text, '{"mcpServers": {}}');
    // VS Code's mcp.json has the second name.
    const servers = file.mcpServers ?? file.servers;
    if (servers === undefined) throw new Error('It has no "mcpServers".');
    return parseServers(servers);
  } catch (error) {
    throw new UsageError(`The MCP configuration ${path} cannot be used. ${messageOf(error)}`);
  }
}
