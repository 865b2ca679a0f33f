import type { Stop } from '../domain/events';
import type { VerifyRequest } from '../domain/session';
import { Gatherer, observe, type RunContext } from '../evidence';
import { gatheringWithStrength } from '../strength/foreground';
import { waiveById } from './decisions';
import { reachVerdict } from './verdict';

/** Judges today's files with no model. */
export async function verify(run: RunContext, request: VerifyRequest): Promise<Stop> {
  const { state } = run.log;
  const { signal, fresh, decisions = {} } = request;
  if (request.onlyIfChanged) {
    await observe(run);
    if (state.snapshot === state.base) {
      return { reason: 'finished', detail: 'No file has changed, so no test was run.' };
    }
  }

  const gatherer = new Gatherer(run, signal, { ownsChanges: false, fresh });
  const gatherChecks = gatheringWithStrength(run, () => gatherer.gather(), { signal, fresh });
  try {
    let idsToWaive = decisions.waive ?? [];
    await reachVerdict(run, {
      signal,
      acceptTestChanges: [
        ...(decisions.acceptTestChanges ?? []),
        ...state.options.acceptTestChanges,
      ],
      // The ids are for the files as the user saw them, so they apply to the first round alone.
      async gather() {
        const checks = await gatherChecks();
        await waiveById(run, checks, idsToWaive);
        idsToWaive = [];
      },
    });
    return { reason: 'finished', detail: 'The files were judged as they are now, with no model.' };
  } catch (error) {
    if (signal.aborted) return { reason: 'cancelled', detail: 'You stopped the checks.' };
    throw error;
  } finally {
    await gatherer.close();
  }
}
