import type { Explanation, HunkLabel } from '../../../core/domain/explanation';
import type { RunResult } from '../../../core/domain/session';
import type { RunState } from '../../../core/domain/state';
import type { LabelsView } from '../../../protocol';
import { isProven } from '../../proven';
import { oneLine } from '../../wording';
import { sample } from './bounds';

const LISTED_HUNKS = 100;
/** The hunks that a reviewer must read hardest come first. */
const LABEL_ORDER: HunkLabel[] = ['not-needed', 'not-examined', 'needed', 'needed-to-build'];

export function labelsOf(
  state: RunState,
  result: RunResult,
  explanation: Explanation | undefined,
  running: boolean,
): LabelsView | null {
  // Unsaved edits leave the proof on disk standing, but no label can be made for them.
  const allSaved = state.unsaved.length === 0;
  const canLabel = isProven(result) && allSaved;
  const isCurrent = explanation?.snapshot === state.snapshot && allSaved;
  const isOffered = canLabel && !isCurrent;
  // Labels for other contents are kept, and marked, only until new ones can be had.
  const shown = isOffered ? undefined : explanation;
  const { hunks = [], hints = [] } = shown ?? {};
  if (!isOffered && hunks.length === 0 && hints.length === 0) return null;

  const labelled = (label: HunkLabel): typeof hunks => hunks.filter((hunk) => hunk.label === label);
  const stateOfLabels = (): LabelsView['state'] => {
    if (running) return 'running';
    if (isCurrent) return 'current';
    return isOffered ? 'offered' : 'stale';
  };
  return {
    state: stateOfLabels(),
    canUndo: state.mode === 'fix',
    counts: Object.fromEntries(
      LABEL_ORDER.map((label) => [label, labelled(label).length]),
    ) as LabelsView['counts'],
    hunks: sample(
      LABEL_ORDER.flatMap(labelled),
      LISTED_HUNKS,
      ({ file, line, label, tests, note }) => ({
        file,
        line,
        label,
        note,
        tests: sample(tests, 3, String),
      }),
    ),
    hints: hints.slice(0, 10).map((hint) => ({ ...hint, literal: oneLine(hint.literal) })),
  };
}
