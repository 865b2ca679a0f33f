/** An SDK reads further headers from that variable by itself, and drops one that is set to null. */
export function customHeadersRemoved(variable: string): Record<string, null> {
  const lines = (process.env[variable] ?? '').split('\n');
  const names = lines
    .filter((line) => line.includes(':'))
    .map((line) => line.slice(0, line.indexOf(':')).trim());
  return Object.fromEntries(names.map((name) => [name, null]));
}
