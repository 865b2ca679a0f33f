import { differences, FEW_DIFFERENCES } from './hunks';

export interface EditLine {
  kind: 'context' | 'removed' | 'added';
  text: string;
}

/** A change to whole lines. Every format is parsed into these. */
export interface Edit {
  /** Names it in a refusal, such as "Hunk 2". */
  label: string;
  lines: EditLine[];
  /** Where the edit says that it starts, counting from 0. Often wrong. */
  statedIndex?: number;
  /** The hunk's counts are wrong, so its line number is likely a guess too. */
  isMiscounted?: boolean;
  /** Lines that must come before it, outermost first. */
  anchors?: string[];
  /** What follows the numbers in a hunk's header. Often made up, so it only settles a tie. */
  heading?: string;
  atEndOfFile?: boolean;
  /** Set when the edit says whether the file ends with a newline. */
  finalNewline?: boolean;
}

/** What a diff asks for one file. */
export interface FileEdit {
  action: 'update' | 'add' | 'delete';
  /** Readings of the name that the diff gives, the likeliest first. */
  names: string[];
  moveTo?: string;
  edits: Edit[];
  /** Hunks come in the file's order. Blocks come in any, and may build on one another. */
  style: 'hunks' | 'blocks';
}

export function oldSide({ lines }: Pick<Edit, 'lines'>): string[] {
  return lines.filter(({ kind }) => kind !== 'added').map(({ text }) => text);
}

export function newSide({ lines }: Pick<Edit, 'lines'>): string[] {
  return lines.filter(({ kind }) => kind !== 'removed').map(({ text }) => text);
}

export function sameLines(a: string[], b: string[]): boolean {
  return a.length === b.length && a.every((line, index) => line === b[index]);
}

/** Lines that both sides have become context, so that the file keeps its own bytes for them. */
export function editBetween(label: string, before: string[], after: string[]): Edit {
  const lines: EditLine[] = [];
  const add = (kind: EditLine['kind'], texts: string[]): void => {
    for (const text of texts) lines.push({ kind, text });
  };
  let next = 0;
  for (const { oldFrom, oldTo, newFrom, newTo } of differences(before, after, FEW_DIFFERENCES)) {
    add('context', before.slice(next, oldFrom));
    add('removed', before.slice(oldFrom, oldTo));
    add('added', after.slice(newFrom, newTo));
    next = oldTo;
  }
  add('context', before.slice(next));
  return { label, lines };
}
