/** A shorter key is a stand-in, such as "none" for a local server, and replacing it would garble ordinary text. */
const SHORTEST_SECRET = 8;

/** The text without those secrets, whether they stand as they are, in a JSON string or in a URL. */
export function redact(text: string, secrets: string[]): string {
  const forms = secrets.map((secret) => secret.trim()).filter((secret) => secret.length >= SHORTEST_SECRET).flatMap(writtenForms);
  // Longest first, so that a secret inside another does not leave the rest of that one in view.
  return [...new Set(forms)].sort((a, b) => b.length - a.length).reduce((rest, form) => rest.replaceAll(form, '[redacted]'), text);
}

function writtenForms(secret: string): string[] {
  const wellFormed = Buffer.from(secret).toString();
  return [secret, JSON.stringify(secret).slice(1, -1), encodeURIComponent(wellFormed)];
}
