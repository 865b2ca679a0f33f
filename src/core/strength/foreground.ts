// Measures as part of an operation, for `--strength` and `--min-strength`.
import { isFinished, strengthOf } from '../checks';
import type { Check } from '../domain/checks';
import type { MeasuredStrength } from '../domain/strength';
import { observe, type RunContext } from '../evidence';
import { judge } from '../kinds';
import { type MeasureRequest, measureStrength } from './measure';

type Request = Pick<MeasureRequest, 'signal' | 'fresh'>;

/** As `gather`, and with the measurement that `tests-strong` may ask for. */
export async function gatherWithStrength(
  run: RunContext,
  gather: () => Promise<Check[]>,
  request: Request,
): Promise<Check[]> {
  const checks = await gather();
  const isDue = checks.some(({ strength }) => strength === 'needed' || (strength && request.fresh));
  if (!isDue) return checks;
  await measureAndRecord(run, request);
  request.signal.throwIfAborted();
  // The files may have changed meanwhile.
  return gather();
}

/** Once the verdict is reached. Faults say nothing while the tests fail without them. */
export async function measureForResult(run: RunContext, request: Request): Promise<void> {
  const { state } = run.log;
  if (!state.options.strength || state.options.minStrength !== undefined) return;
  const suite = judge(state).find(({ id }) => id === 'tests-pass');
  if (suite?.status !== 'pass' && suite?.status !== 'waived') return;
  const known = strengthOf(state);
  if (known && isFinished(known) && !request.fresh) return;
  try {
    await measureAndRecord(run, request);
  } finally {
    await run.workspace.dropScratch();
  }
  await observe(run);
}

async function measureAndRecord(run: RunContext, request: Request): Promise<void> {
  const onUpdate = (soFar: MeasuredStrength): void =>
    run.host.onProgress?.({ type: 'activity', text: describeProgress(soFar) });
  const strength = await measureStrength(run, { ...request, onUpdate });
  if (strength) run.log.record({ type: 'strength', strength });
}

function describeProgress({ faults }: MeasuredStrength): string {
  const done = faults.filter(({ outcome }) => outcome !== 'not-examined').length;
  return done === 0 ? 'Planting faults' : `Planting faults (${done} of ${faults.length})`;
}
