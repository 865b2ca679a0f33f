// The small faults that some statements of a file can take.
import type { Fault } from '../../domain/strength';
import type { SyntaxNode } from '../node';
import { languageOf } from '../parse';
import type { Outline, Part } from '../statements';
import { flippedCondition, halvedCondition } from './conditions';
import type { Edit, Planter } from './edit';
import { isLeftOut } from './left-out';
import { omittedStatement } from './omissions';
import { swappedOperators } from './operators';
import { replacedResult } from './results';

const PLANTERS: Planter[] = [
  swappedOperators,
  halvedCondition,
  flippedCondition,
  replacedResult,
  omittedStatement,
];

export interface PossibleFault extends Fault {
  /** The statement or function that it lies in. */
  part: Part;
  /** The text of the file, with the fault in it. */
  plantIn: (text: string) => string;
}

export interface FaultScope {
  parts: ReadonlySet<Part>;
  /** A long statement may have changed in one line alone. */
  lines: ReadonlySet<number>;
}

/** In the order of the text. */
export function findFaults(outline: Outline, scope: FaultScope): PossibleFault[] {
  const { path: file } = outline;
  const language = languageOf(file);
  if (!language) return [];
  const partsByNode = new Map(outline.parts.map((part) => [part.node, part]));
  const faults: PossibleFault[] = [];

  const pending = [{ node: outline.file.node, outer: outline.file }];
  for (let next = pending.pop(); next; next = pending.pop()) {
    const { node, outer } = next;
    if (changedLineIn(node, scope) === undefined || isLeftOut(node)) continue;
    const part = partsByNode.get(node) ?? outer;
    const edits = scope.parts.has(part) ? PLANTERS.flatMap((plant) => plant(node, language)) : [];
    for (const edit of edits) {
      const line = changedLineIn(edit.node, scope);
      if (line === undefined || edit.node.hasError || holdsStatements(edit, partsByNode)) continue;
      const { replacement } = edit;
      const plantIn = (text: string): string => withEdit(text, edit);
      faults.push({ file, line, original: edit.node.text, replacement, part, plantIn });
    }
    pending.push(...node.children.toReversed().map((child) => ({ node: child, outer: part })));
  }
  return faults;
}

function changedLineIn(node: SyntaxNode, { lines }: FaultScope): number | undefined {
  for (let line = node.startLine; line <= node.endLine; line++) {
    if (lines.has(line)) return line;
  }
  return undefined;
}

/** Such as a call with a long callback. The statements in it take faults of their own. */
function holdsStatements({ node }: Edit, parts: ReadonlyMap<SyntaxNode, Part>): boolean {
  return node.descendants().some((inner) => inner !== node && parts.get(inner)?.isStatement);
}

function withEdit(text: string, { node, replacement, code = replacement }: Edit): string {
  const before = text.slice(0, node.start);
  // As after `return(` or `if(`.
  const gap = /\w$/.test(before) ? ' ' : '';
  return before + gap + code + text.slice(node.end);
}
