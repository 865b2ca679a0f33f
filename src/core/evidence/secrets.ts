import type { Host } from '../domain/ports';
import { redact } from '../policy';

/** JSON data with the host's secrets blanked. It is the same object if it holds none. */
export function withoutSecrets<Data>(data: Data, host: Host): Data {
  const secrets = host.secrets?.() ?? [];
  if (secrets.length === 0) return data;

  const json = JSON.stringify(data);
  if (!secrets.some((secret) => json.includes(escapedAsJson(secret)))) return data;

  const blank = (_key: string, value: unknown): unknown =>
    typeof value === 'string' ? redact(value, secrets) : value;
  return JSON.parse(json, blank) as Data;
}

function escapedAsJson(text: string): string {
  return JSON.stringify(text).slice(1, -1);
}
