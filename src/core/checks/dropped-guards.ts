// A refactoring that takes away an error which no test provoked has changed behaviour unseen.
import type { ChangedFile } from '../domain/changed-code';
import type { RunState } from '../domain/state';
import { listed, quoted } from '../util/wording';
import { notProven } from './claim';
import { unrunAmong } from './lines-run';
import type { ProofInputs } from './proof-inputs';
import { awaiting } from './requests';
import type { Outcome } from './rule';

/** Undefined if the tests run every dropped guard on the old source, or that cannot be measured. */
export function judgeDroppedGuards(
  state: RunState,
  { baseline }: ProofInputs,
  files: ChangedFile[],
): Outcome | undefined {
  const guards = files.flatMap(({ path, droppedGuards = [] }) =>
    droppedGuards.map((guard) => ({ ...guard, file: path })),
  );
  if (guards.length === 0) return undefined;
  const atBase = unrunAmong(state, guards, undefined, baseline);
  if ('needs' in atBase) return awaiting(state, atBase.needs);
  if (atBase.unrun.length === 0) return undefined;

  const places = atBase.unrun.map(
    ({ owner, file, line }) => `${quoted(owner)} (the old ${file}:${line})`,
  );
  return notProven(state, {
    detail: `The change takes an error away that no original test provokes, so nothing shows that it behaves as before: ${listed(places)}.`,
    action: 'Raise that error as before.',
    userDecidesIf: 'it cannot occur, or other code raises it already',
  });
}
