import type * as vscode from 'vscode';

/** As in `src/cart.js:3-9`. A range that ends at the start of a line does not take that line in. */
export function placeOf(path: string, { start, end }: vscode.Range): string {
  const first = start.line + 1;
  const last = end.character === 0 ? end.line : end.line + 1;
  return last > first ? `${path}:${first}-${last}` : `${path}:${first}`;
}
