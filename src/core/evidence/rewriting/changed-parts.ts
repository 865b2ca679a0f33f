// Which statements and functions of a file differ between two versions, and where their marks go.
import type { ChangedFunction, ChangedStatement } from '../../domain/changed-code';
import { differences } from '../../edits';
import {
  type Outline,
  type Part,
  signatureOf,
  type Spot,
  spotInside,
  spotOfDefinition,
  spotOfPart,
  wordsOf,
} from '../../syntax/statements';

export interface ChangedParts {
  statements: ChangedStatement[];
  functions: ChangedFunction[];
  /** A mark is an index into these. */
  spots: Spot[];
  /** The changed statements and functions, each with its mark. */
  marks: Map<Part, number | undefined>;
  newFunctions: Part[];
}

interface Removal {
  /** The part that lost something, as the present version has it. */
  parent: Part;
  spot: Spot | undefined;
  line: number;
}

/** `vanished` holds the bodies of the functions that the whole change took away. */
export function changedParts(
  old: Outline,
  present: Outline,
  vanished: ReadonlySet<string>,
): ChangedParts {
  const { changed, removals } = compareParts(old, present);
  const oldCounts = countNames(old);
  const presentCounts = countNames(present);
  const newFunctions = changed.filter((part) => {
    if (part.name === undefined || vanished.has(bodyOf(part))) return false;
    return (presentCounts.get(part.name) ?? 0) > (oldCounts.get(part.name) ?? 0);
  });

  const { spots, markAt } = markNumbers();
  const statements: ChangedStatement[] = changed.map((part) => {
    const runsAtDefinition = present.dialect.runsHeaders && !newFunctions.includes(part);
    const spot = runsAtDefinition ? spotOfDefinition(present, part) : spotOfPart(present, part);
    const line = part.node.startLine;
    if (!spot && present.dialect.isInlined?.(part.node)) return { line, isInlined: true };
    return { line, mark: markAt(spot) };
  });
  const marks = new Map(changed.map((part, index) => [part, statements[index]?.mark]));
  for (const { spot, line } of removals) {
    statements.push({ line, mark: markAt(spot), isRemoval: true });
  }
  if (old.directives.join('\n') !== present.directives.join('\n')) statements.push({ line: 1 });

  const touched = [...changed, ...removals.map(({ parent }) => parent)];
  const functions = [...new Set(touched.flatMap((part) => functionAround(part) ?? []))];
  return {
    statements: statements.sort((a, b) => a.line - b.line),
    functions: functions.map((part) => {
      const emptying = present.dialect.empty(part.node, present.path);
      return {
        name: part.name ?? '',
        line: part.node.startLine,
        mark: markAt(spotOfPart(present, part)),
        isNew: newFunctions.includes(part),
        emptying: typeof emptying === 'string' ? emptying : 'possible',
      };
    }),
    spots,
    marks,
    newFunctions,
  };
}

/** The bodies of the functions whose names are gone. One that comes back was moved or renamed. */
export function vanishedBodies(old: Outline, present: Outline): string[] {
  const names = countNames(present);
  return old.parts.filter(({ name }) => name !== undefined && !names.has(name)).map(bodyOf);
}

function compareParts(old: Outline, present: Outline): { changed: Part[]; removals: Removal[] } {
  const found = differences(old.parts.map(signatureOf), present.parts.map(signatureOf));
  const gone = found.flatMap(({ oldFrom, oldTo }) => old.parts.slice(oldFrom, oldTo));
  const changed = found.flatMap(({ newFrom, newTo }) => present.parts.slice(newFrom, newTo));
  const differing = new Set([...gone, ...changed]);
  const [keptBefore = [], keptNow = []] = [old, present].map(({ file, parts }) =>
    [file, ...parts].filter((part) => !differing.has(part)),
  );
  const counterparts = new Map(keptBefore.map((part, index) => [part, keptNow[index]]));

  const removals: Removal[] = [];
  for (const { oldFrom, oldTo, newFrom, newTo } of found) {
    const settled = present.parts
      .slice(newFrom, newTo)
      .map(({ parent, branch }) => ({ parent, branch }));
    for (const part of old.parts.slice(oldFrom, oldTo)) {
      const parent = part.parent && counterparts.get(part.parent);
      const { branch } = part;
      const isSettled = settled.some((other) => other.parent === parent && other.branch === branch);
      if (!parent || isSettled) continue;
      settled.push({ parent, branch });
      const line = lineOfRemoval(parent, present.parts[newTo]);
      removals.push({ parent, spot: spotOfRemoval(present, part, parent), line });
    }
  }
  return { changed, removals };
}

function lineOfRemoval({ node }: Part, next: Part | undefined): number {
  return Math.min(next?.node.startLine ?? Infinity, node.endLine);
}

/** The block that held the removed part, or else what held that. */
function spotOfRemoval(present: Outline, removed: Part, parent: Part): Spot | undefined {
  const index = removed.parent?.blocks.findIndex((block) => block === removed.block) ?? -1;
  const block = parent.blocks[index];
  return block ? spotInside(present, block) : spotOfPart(present, parent);
}

/** Statements that share a spot share a mark. */
function markNumbers(): { spots: Spot[]; markAt: (spot: Spot | undefined) => number | undefined } {
  const spots: Spot[] = [];
  const marks = new Map<string, number>();
  function markAt(spot: Spot | undefined): number | undefined {
    if (!spot) return undefined;
    const key = `${spot.how} ${spot.node.start} ${spot.node.end}`;
    if (!marks.has(key)) marks.set(key, spots.push(spot) - 1);
    return marks.get(key);
  }
  return { spots, markAt };
}

export function functionAround(part: Part | undefined): Part | undefined {
  return !part || part.name !== undefined ? part : functionAround(part.parent);
}

function countNames({ parts }: Outline): Map<string, number> {
  const counts = new Map<string, number>();
  for (const { name } of parts) {
    if (name !== undefined) counts.set(name, (counts.get(name) ?? 0) + 1);
  }
  return counts;
}

function bodyOf({ node }: Part): string {
  return wordsOf(node.field('body') ?? node);
}
