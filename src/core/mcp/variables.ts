import { homedir } from 'node:os';
import type { ServerConfig } from '../domain/tool-servers';

/** `${NAME}`, `${env:NAME}`, `${NAME:-default}`, and VS Code's `${input:name}`, which is never set. */
const VARIABLE = /\$\{(?:env:)?([A-Za-z_]\w*|input:[\w.-]+)(?::-([^}]*))?\}/g;

/** Throws if a variable is not set and has no default. */
export function withVariablesExpanded(
  config: ServerConfig,
  workspace: string,
  env: NodeJS.ProcessEnv = process.env,
): ServerConfig {
  const variables = new Map(Object.entries(env));
  variables.set('workspaceFolder', workspace).set('userHome', homedir());

  const expand = (text: string): string =>
    text.replace(VARIABLE, (_, name: string, fallback?: string) => {
      const value = variables.get(name) || (fallback ?? variables.get(name));
      if (value === undefined) throw new Error(`the variable ${name} is not set`);
      return value;
    });
  const expandAll = (values: Record<string, string>): Record<string, string> =>
    Object.fromEntries(Object.entries(values).map(([name, value]) => [name, expand(value)]));

  if (config.type !== 'stdio') {
    return { ...config, url: expand(config.url), headers: expandAll(config.headers) };
  }
  return {
    ...config,
    command: expand(config.command),
    args: config.args.map(expand),
    env: expandAll(config.env),
    cwd: config.cwd && expand(config.cwd),
  };
}
