export const REDACTED = '[redacted]';

const SHORTEST_KEY = 8;
const SHORTEST_PASSPHRASE = 16;
const PLAIN_WORDS = /^[a-z]+([-_ ][a-z]+)*$/i;
const SOUNDS_SECRET = /^sk|secret|pass/i;

/**
 * What people give a local server that wants any key: "none", "placeholder", "not-needed".
 * Replacing it would garble ordinary text.
 */
export function isStandIn(key: string): boolean {
  if (key.length < SHORTEST_KEY) return true;
  return key.length < SHORTEST_PASSPHRASE && PLAIN_WORDS.test(key) && !SOUNDS_SECRET.test(key);
}

/** The text without those secrets, whether they stand as they are, in a JSON string or in a URL. */
export function redact(text: string, secrets: string[]): string {
  const keys = secrets.map((secret) => secret.trim()).filter((secret) => !isStandIn(secret));
  const forms = [...new Set(keys.flatMap(writtenForms))];
  // Longest first, so that a secret inside another does not leave the rest of that one in view.
  forms.sort((a, b) => b.length - a.length);
  return forms.reduce((rest, form) => rest.replaceAll(form, REDACTED), text);
}

function writtenForms(secret: string): string[] {
  // encodeURIComponent throws on half a surrogate pair.
  const wellFormed = Buffer.from(secret).toString();
  return [secret, JSON.stringify(secret).slice(1, -1), encodeURIComponent(wellFormed)];
}
