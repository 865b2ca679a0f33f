// MCP servers, whose tools the user lends to the model.

interface Server {
  name: string;
  /** Until it has listed its tools. */
  startTimeoutSeconds?: number;
}

export interface ProgramServer extends Server {
  type: 'stdio';
  command: string;
  args: string[];
  env: Record<string, string>;
  /** From the workspace. */
  cwd?: string;
}

export interface HttpServer extends Server {
  type: 'http' | 'sse';
  url: string;
  headers: Record<string, string>;
}

/** As the user wrote it, with `${VARIABLES}` still in it. It can hold secrets, so it is never stored. */
export type ServerConfig = ProgramServer | HttpServer;

export interface ToolServers {
  configs: ServerConfig[];
  /** By default the global one. */
  fetch?: typeof fetch;
}

const PREFIX = 'mcp__';
const SEPARATOR = '__';

/** The name that the model calls it by. Neither part may need escaping. */
export function serverToolName(server: string, tool: string): string {
  return PREFIX + server + SEPARATOR + tool;
}

/** Undefined for one of our own tools. */
export function partsOfServerTool(name: string): { server: string; tool: string } | undefined {
  if (!name.startsWith(PREFIX)) return undefined;
  const [server = '', ...rest] = name.slice(PREFIX.length).split(SEPARATOR);
  return { server, tool: rest.join(SEPARATOR) };
}
