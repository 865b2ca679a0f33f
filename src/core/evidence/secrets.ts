// eslint-disable-next-line no-restricted-syntax -- see namesFile
import { existsSync } from 'node:fs';
import { isAbsolute } from 'node:path';
import type { Host } from '../domain/ports';
import { redact } from '../policy';

const SECRET_NAME =
  /(SECRET|TOKEN|PASSWORD|PASSWD|PASSPHRASE|CREDENTIALS?|APIKEY|_KEY|_PASS|_PAT)$/i;
const SECRET_IN_NAME = /(^|_)SECRET_KEY_/i;
/**
 * The fields whose text can reach the model. A variable's value may be an everyday word, so it is
 * blanked only there, and never in a path, a command or an id.
 */
const SHOWN_FIELDS = new Set(['output', 'message', 'text', 'gap', 'forUser']);

const serverSecrets = new Set<string>();

/** For what the configuration of an MCP server holds: from now on, it is blanked as a variable is. */
export function keepSecret(values: string[]): void {
  for (const value of values) {
    if (!namesFile(value)) serverSecrets.add(value);
  }
}

/** The variables that are named like secrets, less those that only name a file. */
export function secretVariables(env: NodeJS.ProcessEnv = process.env): Map<string, string> {
  const secrets = new Map<string, string>();
  for (const name of Object.keys(env)) {
    if (!SECRET_NAME.test(name) && !SECRET_IN_NAME.test(name)) continue;
    const value = env[name];
    if (value && !namesFile(value)) secrets.set(name, value);
  }
  return secrets;
}

/** Reading the environment is slow, and each event would do it. */
const variablesByHost = new WeakMap<Host, string[]>();

/** All that is blanked in what the model is shown. */
export function secretsOf(host: Host): string[] {
  const variables = variablesByHost.get(host) ?? [...secretVariables().values()];
  variablesByHost.set(host, variables);
  return [...(host.secrets?.() ?? []), ...variables, ...serverSecrets];
}

/** JSON data with the secrets blanked. It is the same object if it holds none. */
export function withoutSecrets<Data>(data: Data, host: Host): Data {
  const secrets = secretsOf(host);
  if (secrets.length === 0) return data;

  const json = JSON.stringify(data);
  if (!secrets.some((secret) => json.includes(escapedAsJson(secret)))) return data;

  const modelKeys = host.secrets?.() ?? [];
  const blank = (field: string, value: unknown): unknown => {
    if (typeof value !== 'string') return value;
    return redact(value, SHOWN_FIELDS.has(field) ? secrets : modelKeys);
  };
  return JSON.parse(json, blank) as Data;
}

function namesFile(value: string): boolean {
  // eslint-disable-next-line no-restricted-syntax -- few variables get this far, and output is blanked as it streams
  return isAbsolute(value) && existsSync(value);
}

function escapedAsJson(text: string): string {
  return JSON.stringify(text).slice(1, -1);
}
