import { hasPassed, passingKeys, requestFor, strengthKey, suiteOf } from '../checks';
import type { MeasuredStrength } from '../domain/strength';
import { testKey } from '../domain/tests';
import type { RunContext } from '../evidence';
import { readChanges } from '../evidence/rewriting/changed-code';
import { executeRewritten } from '../evidence/rewriting/execute';
import { sourceAtOrigin } from './changed-source';

export interface MeasureRequest {
  signal: AbortSignal;
  budgetSeconds?: number;
  onUpdate?: (soFar: MeasuredStrength) => void;
}

/** Undefined if the suite has not run on the present files, or the signal was aborted. */
export async function measureStrength(
  run: RunContext,
  { signal, onUpdate }: MeasureRequest,
): Promise<MeasuredStrength | undefined> {
  const { state } = run.log;
  const { snapshot } = state;
  const suite = suiteOf(state);
  if (!suite) return undefined;
  const key = strengthKey(state);
  const changedSince = await sourceAtOrigin(run);
  const request = { ...requestFor(state, 'lines', snapshot), changedSince };
  const report = await executeRewritten({ run, request, execution: { signal } });
  const passing = passingKeys(report);
  if (!suite.report.tests.filter(hasPassed).every((test) => passing.has(testKey(test)))) {
    return undefined;
  }
  const reached = new Set(report.marksRun?.map(({ file, mark }) => `${mark} ${file}`));
  const changes = await readChanges(run.workspace, changedSince, snapshot);
  const unrun = changes.flatMap(({ change: { path }, code }) =>
    (code?.statements ?? [])
      .filter(({ mark }) => mark !== undefined && !reached.has(`${mark} ${path}`))
      .map(({ line }) => ({ file: path, line })),
  );
  const strength = { snapshot, key, faults: [], unrun };
  onUpdate?.(strength);
  return strength;
}
