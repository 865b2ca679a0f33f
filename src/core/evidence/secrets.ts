import type { Host } from '../domain/ports';
import { redact } from '../policy';

/** A copy of JSON data in whose texts the host's secrets are blanked, or the same object if it holds none. */
export function withoutSecrets<Data>(data: Data, host: Host): Data {
  const secrets = host.secrets?.() ?? [];
  const json = secrets.length > 0 ? JSON.stringify(data) : '';
  if (!secrets.some((secret) => json.includes(JSON.stringify(secret).slice(1, -1)))) return data;
  return JSON.parse(json, (_, value: unknown) =>
    typeof value === 'string' ? redact(value, secrets) : value,
  ) as Data;
}
