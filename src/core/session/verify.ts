import { unknownActions } from '../checks';
import { isMet } from '../domain/checks';
import type { Stop } from '../domain/events';
import type { UserDecisions } from '../domain/session';
import { Gatherer, observe, type RunContext } from '../evidence';
import { consultUser, isUsersDecision, waive, waiveAcceptedFiles } from '../loop';

/** What the user has said in advance: about unknown outcomes, and in earlier runs about old failures. */
export async function applyStandingWord(
  { log, store }: RunContext,
  decisions: UserDecisions,
): Promise<void> {
  if (decisions.settle)
    for (const { call } of unknownActions(log.state))
      log.record({ type: 'settled', id: call.id, status: decisions.settle });
  const remembered = (await store.memory()).waivedFailures.filter(
    (id) => !log.state.waivers.has(id),
  );
  if (remembered.length > 0) log.record({ type: 'waived', findings: remembered });
}

/** Judges today's files with no model. */
export async function verify(
  run: RunContext,
  request: {
    signal: AbortSignal;
    fresh?: boolean;
    onlyIfChanged?: boolean;
    decisions: UserDecisions;
  },
): Promise<Stop> {
  const { log } = run;
  const { signal, fresh, onlyIfChanged, decisions } = request;
  if (onlyIfChanged) {
    await observe(run);
    if (log.state.snapshot === log.state.base)
      return { reason: 'finished', detail: 'No file has changed, so no test was run.' };
  }
  const gatherer = new Gatherer(run, signal, { ownsChanges: false, fresh });
  try {
    for (let toWaive = decisions.waive ?? []; ; toWaive = []) {
      const findings = (await gatherer.gather()).flatMap((check) => check.findings ?? []);
      await waive(
        run,
        findings.filter(({ id }) => toWaive.includes(id)),
      );
      const lapsed = toWaive.filter((id) => !findings.some((finding) => finding.id === id));
      if (lapsed.length > 0)
        log.record({
          type: 'notice',
          text: `No finding has the id ${lapsed.join(' or ')} now. An id changes with its finding.`,
        });

      const unmet = (await waiveAcceptedFiles(run, decisions.acceptTestChanges ?? [])).filter(
        (check) => !isMet(check),
      );
      // Asking about findings is worth the user's time only if their word would complete the checklist.
      const decisive = unmet.every(
        (check) => isUsersDecision(check) || check.id === 'no-unknown-actions',
      );
      const asks = unmet.length > 0 && (decisive || log.state.unsaved.length > 0);
      if (!asks || !(await consultUser(run, unmet, { signal })).changedSomething) {
        return {
          reason: 'finished',
          detail: 'The files were judged as they are now, with no model.',
        };
      }
    }
  } catch (error) {
    if (signal.aborted) return { reason: 'cancelled', detail: 'You stopped the checks.' };
    throw error;
  } finally {
    await gatherer.close();
  }
}
