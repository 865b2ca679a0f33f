// The kinds of change that are known by what they touch, and the files that keep a change from one.
import type { ComparedChange, Comparison } from '../domain/evidence';
import { listed, quoted } from '../util/wording';
import { isAdded, isDeleted } from './changes';

export interface Shape {
  /** A file that the change is about. There must be one. */
  isSubject: (change: ComparedChange) => boolean;
  /** A file that may change beside those. */
  mayAccompany: (change: ComparedChange) => boolean;
}

const LISTED_MISFITS = 3;

export function isProse({ nature }: ComparedChange): boolean {
  return nature === 'document' || nature === 'comments';
}

/** Whether the product may behave differently. */
export function changesProduct({ changes }: Comparison): boolean {
  return changes.some(
    (change) => change.inSource && !isProse(change) && change.nature !== 'examples',
  );
}

/** A line in the changelog goes with any change. A test that reads it makes it more than that. */
function isNote({ nature, isReadByTests }: ComparedChange): boolean {
  return nature === 'document' && !isReadByTests;
}

function isOnTestSide(change: ComparedChange): boolean {
  if (change.nature === 'examples' || change.isBenchmark) return true;
  return !change.inSource && change.loadedBy === undefined && !change.wasSource;
}

export const DOCS_SHAPE: Shape = { isSubject: isProse, mayAccompany: () => false };

export const TESTS_SHAPE: Shape = {
  isSubject: (change) =>
    isOnTestSide(change) && !isProse(change) && change.nature !== 'dependencies',
  mayAccompany: (change) => isOnTestSide(change) || isNote(change),
};

export const DEPENDENCIES_SHAPE: Shape = {
  isSubject: ({ nature }) => nature === 'dependencies',
  mayAccompany: isNote,
};

export function hasShape(comparison: Comparison, shape: Shape): boolean {
  return comparison.changes.some(shape.isSubject) && misfitsOf(comparison, shape).length === 0;
}

/** As a list of clauses. Undefined if every file fits. */
export function describeMisfits(comparison: Comparison, shape: Shape): string | undefined {
  const misfits = misfitsOf(comparison, shape);
  return misfits.length > 0 ? listed(misfits.map(describeChange), LISTED_MISFITS) : undefined;
}

function misfitsOf({ changes }: Comparison, shape: Shape): ComparedChange[] {
  return changes.filter((change) => !shape.isSubject(change) && !shape.mayAccompany(change));
}

function describeChange(change: ComparedChange): string {
  const { path, nature, loadedBy, docstringReadBy, firstCodeLine } = change;
  const file = quoted(path);
  if (loadedBy !== undefined) return `${file} is loaded by ${quoted(loadedBy)}`;
  if (docstringReadBy !== undefined) {
    return `${file} changes a docstring that ${quoted(docstringReadBy)} reads`;
  }
  if (nature === 'document') return `${file} is a document`;
  if (nature === 'comments') return `${file} changes comments`;
  if (nature === 'examples') return `${file} changes an example that runs as a test`;
  if (change.isBenchmark) return `${file} is a benchmark`;
  if (nature === 'dependencies') return `${file} changes dependencies`;

  const side = change.inSource || change.wasSource ? 'the source' : 'the test side';
  if (isAdded(change)) return `${file} is added to ${side}`;
  if (isDeleted(change)) return `${file} is removed from ${side}`;
  if (firstCodeLine === undefined) return `${file} changes ${side}`;
  return `${quoted(`${path}:${firstCodeLine}`)} changes code of ${side}`;
}
