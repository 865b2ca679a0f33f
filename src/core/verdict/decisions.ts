// Records what the user has decided: by a flag, on a card, or in an earlier run.
import { acceptedByFile, openFindings, unknownActions } from '../checks';
import type { Check, Finding } from '../domain/checks';
import type { UserDecisions } from '../domain/session';
import type { RunContext } from '../evidence';
import type { Store } from '../journal';

/** Decisions that need no evidence: on unknown outcomes, and on old failures in earlier runs. */
export async function applyEarlierDecisions(
  { log, store }: RunContext,
  { settle }: UserDecisions,
): Promise<void> {
  if (settle) {
    for (const { call } of unknownActions(log.state)) {
      log.record({ type: 'settled', id: call.id, status: settle });
    }
  }
  const { waivedFailures, withdrawnWaivers } = await store.memory();
  const withdrawn = withdrawnWaivers.filter((id) => log.state.waivers.has(id));
  if (withdrawn.length > 0) log.record({ type: 'unwaived', findings: withdrawn });
  const remembered = waivedFailures.filter((id) => !log.state.waivers.has(id));
  if (remembered.length > 0) log.record({ type: 'waived', findings: remembered });
}

/** An id that matches no finding waives nothing, now or later, and the user is told. */
export async function waiveById(
  run: RunContext,
  checks: readonly Check[],
  ids: readonly string[],
): Promise<void> {
  const named = findingsOf(checks).filter(({ id }) => ids.includes(id));
  await waive(run, named);
  const unmatched = ids.filter((id) => !named.some((finding) => finding.id === id));
  if (unmatched.length === 0) return;
  const text = `No finding has the id ${unmatched.join(' or ')} now. An id changes with its finding.`;
  run.log.record({ type: 'notice', text });
}

/** Turns what the user accepted in advance into waivers of the findings that it covers now. */
export function waiveAccepted(
  run: RunContext,
  checks: readonly Check[],
  testFiles: string[],
): Promise<void> {
  const byOption = findingsOf(checks).filter(({ waived }) => waived);
  const byFile = acceptedByFile(openFindings(checks), testFiles);
  return waive(run, [...byOption, ...byFile]);
}

/** A waiver of failures that the base has too also holds for later runs in this workspace. */
export async function waive(
  { log, store }: RunContext,
  findings: readonly Finding[],
): Promise<void> {
  const added = findings.filter(({ id }) => !log.state.waivers.has(id));
  if (added.length === 0) return;
  const ids = added.map(({ id }) => id);
  log.record({ type: 'waived', findings: ids });

  const failures = added.filter(({ kind }) => kind === 'preexisting-failure');
  const summaries = Object.fromEntries(failures.map(({ id, summary }) => [id, summary]));
  const wasWithdrawn = (await store.memory()).withdrawnWaivers.some((id) => ids.includes(id));
  if (failures.length === 0 && !wasWithdrawn) return;
  await store.remember(({ waivedFailures, waivedSummaries, withdrawnWaivers }) => ({
    waivedFailures: [...new Set([...waivedFailures, ...Object.keys(summaries)])],
    waivedSummaries: { ...waivedSummaries, ...summaries },
    withdrawnWaivers: withdrawnWaivers.filter((id) => !ids.includes(id)),
  }));
}

/** Each run that holds this waiver drops it when it is next resumed or verified. */
export function forgetWaiver(store: Store, id: string): Promise<void> {
  return store.remember(({ waivedFailures, waivedSummaries, withdrawnWaivers }) => ({
    waivedFailures: waivedFailures.filter((other) => other !== id),
    waivedSummaries: Object.fromEntries(
      Object.entries(waivedSummaries).filter(([other]) => other !== id),
    ),
    withdrawnWaivers: [...new Set([...withdrawnWaivers, id])],
  }));
}

function findingsOf(checks: readonly Check[]): Finding[] {
  return checks.flatMap(({ findings }) => findings ?? []);
}
