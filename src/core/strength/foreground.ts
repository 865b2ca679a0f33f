// Measures as part of an operation, for `--strength` and `--min-strength`.
import { isFinished, strengthKey, strengthOf } from '../checks';
import type { Check } from '../domain/checks';
import type { MeasuredStrength } from '../domain/strength';
import { observe, type RunContext } from '../evidence';
import { judge } from '../kinds';
import { type MeasureRequest, measureStrength } from './measure';

type Request = Pick<MeasureRequest, 'signal' | 'fresh'>;
export type Gather = () => Promise<Check[]>;

/** For one operation: as `gather`, and with the measurement that `tests-strong` may ask for. */
export function gatheringWithStrength(run: RunContext, gather: Gather, request: Request): Gather {
  const measuredAfresh = new Set<string>();
  return async () => {
    const checks = await gather();
    const use = checks.find(({ strength }) => strength)?.strength;
    if (!use) return checks;
    const key = strengthKey(run.log.state);
    const isOutdated = request.fresh === true && !measuredAfresh.has(key);
    if (use !== 'needed' && !isOutdated) return checks;
    await measureAndRecord(run, request);
    request.signal.throwIfAborted();
    measuredAfresh.add(key);
    // The files may have changed meanwhile.
    return gather();
  };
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
