import type { Fault, Place, Strength } from '../domain/strength';
import { counted, printableName, quoted } from '../util/wording';
import { sentences } from './rule';

const LISTED_FOR_MODEL = 40;

const UNRUN_LINE = 'No test runs this line';

export const HOW_TO_STRENGTHEN =
  'Add tests that run these lines, and that would fail with each of these faults. Assert on what the code should do. Leave the source and the existing assertions alone.';

function describeSurvivor({ original, replacement }: Fault): string {
  const instead = replacement === '' ? 'left out' : quoted(replacement);
  return `${quoted(original)} could be ${instead}, and every test would pass`;
}

/** The sum, in whole sentences. */
export function describeStrength(strength: Strength): string {
  const { planted, caught, unrun, notExamined, gap } = strength;
  const isEmpty = planted + unrun.length + notExamined.length === 0;
  if (isEmpty) return gap ?? 'The change has no line in which a fault can be planted.';
  return sentences(
    planted > 0 ? `The tests catch ${caught} of ${counted(planted, 'planted fault')}.` : undefined,
    unrun.length > 0 ? `No test runs ${counted(unrun.length, 'changed line')}.` : undefined,
    notExamined.length > 0 ? `Not examined: ${counted(notExamined.length, 'fault')}.` : undefined,
    gap,
  );
}

/** The survivors and the lines that no test runs, in the order of the files. */
export function weakSpots({ survivors, unrun }: Strength): (Place & { text: string })[] {
  const spots = [
    ...survivors.map((fault) => ({ ...fault, text: describeSurvivor(fault) })),
    ...unrun.map((place) => ({ ...place, text: UNRUN_LINE })),
  ];
  return spots
    .map(({ file, line, text }) => ({ file, line, text }))
    .sort((a, b) => a.file.localeCompare(b.file, 'en') || a.line - b.line);
}

export function listWeakSpots(strength: Strength): string {
  const rows = weakSpots(strength).map(
    ({ file, line, text }) => `- ${printableName(file)}:${line}: ${text}.`,
  );
  const rest = rows.splice(LISTED_FOR_MODEL);
  if (rest.length > 0) rows.push(`- And ${rest.length} more.`);
  return rows.join('\n');
}

/** The task that "Strengthen the tests" gives a model. Undefined if nothing is weak. */
export function strengtheningMessage(strength: Strength): string | undefined {
  const spots = listWeakSpots(strength);
  if (spots === '') return undefined;
  const hopeless = 'If a fault cannot change what the code does, skip it, and say so.';
  return `Strengthen the tests.\n\n${spots}\n\n${HOW_TO_STRENGTHEN} ${hopeless}`;
}
