export const REDACTED = '[redacted]';

/** What people give a local server that wants any key: "none", "placeholder", "not-needed". Replacing it would garble ordinary text. */
export function isStandIn(key: string): boolean {
  return (
    key.length < 8 ||
    (key.length < 16 && /^[a-z]+([-_ ][a-z]+)*$/i.test(key) && !/^sk|secret|pass/i.test(key))
  );
}

/** The text without those secrets, whether they stand as they are, in a JSON string or in a URL. */
export function redact(text: string, secrets: string[]): string {
  const forms = secrets
    .map((secret) => secret.trim())
    .filter((secret) => !isStandIn(secret))
    .flatMap(writtenForms);
  // Longest first, so that a secret inside another does not leave the rest of that one in view.
  return [...new Set(forms)]
    .sort((a, b) => b.length - a.length)
    .reduce((rest, form) => rest.replaceAll(form, REDACTED), text);
}

function writtenForms(secret: string): string[] {
  const wellFormed = Buffer.from(secret).toString();
  return [secret, JSON.stringify(secret).slice(1, -1), encodeURIComponent(wellFormed)];
}
