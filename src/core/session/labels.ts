import type { LabelledHunk, SpecialCaseHint } from '../domain/explanation';
import { listedNames, quoted } from '../util/wording';

export function describeLabel({ label, tests, note }: LabelledHunk): string {
  if (label === 'needed') return `needed by ${listedNames(tests, 3)}`;
  if (label === 'needed-to-build') return 'needed to build';
  return label === 'not-needed'
    ? `not needed by the proof (${note ?? 'untested, not wrong'})`
    : `not examined${note ? ` (${note})` : ''}`;
}

export function describeHint({ literal, testFile }: SpecialCaseHint): string {
  return `a new condition compares with ${quoted(literal)}, which ${quoted(testFile)} also holds. This is only a hint: check that the fix is general.`;
}
