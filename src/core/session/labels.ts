import type { LabelledHunk, SpecialCaseHint } from '../domain/explanation';
import { listedNames, quoted } from '../util/wording';

export function describeLabel({ label, tests, note }: LabelledHunk): string {
  switch (label) {
    case 'needed':
      return `needed by ${listedNames(tests, 3)}`;
    case 'needed-to-build':
      return 'needed to build';
    case 'not-needed':
      return `not needed by the proof (${note ?? 'untested, not wrong'})`;
    case 'not-examined':
      return note ? `not examined (${note})` : 'not examined';
  }
}

export function describeHint({ literal, testFile }: SpecialCaseHint): string {
  const seen = `a new condition compares with ${quoted(literal)}, which ${quoted(testFile)} also holds.`;
  return `${seen} This is only a hint: check that the change is general.`;
}
