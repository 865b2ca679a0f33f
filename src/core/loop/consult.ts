import { acceptedByFile, openFindings, unknownActions } from '../checks';
import { judge } from '../kinds';
import type { Check, Finding } from '../domain/checks';
import type { Answer } from '../domain/prompts';
import type { RunContext } from '../evidence';
import { askUser, patchesOf, saveFirst } from '../tools';

const TITLES: Record<Finding['kind'], string> = {
  'preexisting-failure': 'Accept failures that were there before?',
  'test-change': 'Accept this change to the tests?',
  'no-proof': 'Accept the change with no test to prove it?',
  'out-of-scope': 'Accept changes outside the scope?',
  unavailable: 'Do without a check that cannot be made?',
};

const chose = (answer: Answer | undefined, id: string): boolean =>
  answer !== undefined && 'choice' in answer && answer.choice === id;

/** What an honest fix runs into, and more work by the model would not change. */
export function isUsersDecision({ findings }: Check): boolean {
  return (
    findings?.every(
      ({ kind }) =>
        kind === 'preexisting-failure' || kind === 'test-change' || kind === 'unavailable',
    ) ?? false
  );
}

export async function waive(
  { log, store }: RunContext,
  findings: readonly Finding[],
): Promise<void> {
  const fresh = findings.filter(({ id }) => !log.state.waivers.has(id));
  if (fresh.length === 0) return;
  log.record({ type: 'waived', findings: fresh.map(({ id }) => id) });
  const failures = fresh.filter(({ kind }) => kind === 'preexisting-failure').map(({ id }) => id);
  if (failures.length > 0)
    await store.remember(({ waivedFailures }) => ({
      waivedFailures: [...new Set([...waivedFailures, ...failures])],
    }));
}

/** Turns the user's standing word into waivers of what it covers now, and gives the checks after that. */
export async function waiveAcceptedFiles(run: RunContext, files: string[]): Promise<Check[]> {
  const checks = judge(run.log.state);
  const allowed = checks.flatMap(({ findings }) => findings ?? []).filter(({ waived }) => waived);
  await waive(run, [...allowed, ...acceptedByFile(openFindings(checks), files)]);
  return judge(run.log.state);
}

/** Puts to the user what only they can lift: unsaved files, unknown outcomes, and all findings on one card. `plea` is the model's, if there is one. */
export async function consultUser(
  run: RunContext,
  unmet: readonly Check[],
  { plea, signal }: { plea?: string; signal: AbortSignal },
): Promise<{ changedSomething: boolean; refusal?: string }> {
  const { unsaved } = run.log.state;
  if (unsaved.length > 0) {
    const left = await saveFirst(
      run,
      unsaved,
      'The checks judge what is on disk, so they cannot pass while edits are unsaved.',
      signal,
    );
    return { changedSomething: left.length < unsaved.length };
  }
  if (await settleUnknownActions(run, signal)) return { changedSomething: true };

  const findings = openFindings(unmet);
  const [first] = findings;
  if (!first) return { changedSomething: false };
  const named = new Set(findings.flatMap(({ files }) => files));
  const changes = run.log.state.comparisons.get(run.log.state.snapshot)?.changes ?? [];
  const own = changes.filter(({ path }) => named.has(path));
  // A test can be bent from outside its own file.
  const shown =
    own.length > 0 || !findings.some(({ kind }) => kind === 'test-change')
      ? own
      : changes.filter(({ inTests }) => inTests);
  const answer = await askUser(
    run,
    {
      kind: 'waiver',
      title: findings.every(({ kind }) => kind === first.kind)
        ? TITLES[first.kind]
        : 'Accept these findings?',
      detail: [
        ...findings.map(({ summary }) => summary),
        ...(plea ? [`The model says: ${plea}`] : []),
      ].join('\n'),
      patches: await patchesOf(run.workspace, shown.slice(0, 20)),
      choices: [
        { id: 'accept', label: 'Accept' },
        { id: 'reject', label: 'Reject' },
      ],
      textHint: plea === undefined ? undefined : 'Reject, and say what to do instead',
    },
    signal,
  );
  if (!chose(answer, 'accept'))
    return { changedSomething: false, refusal: answer && ('text' in answer ? answer.text : '') };
  await waive(run, findings);
  return { changedSomething: true };
}

async function settleUnknownActions(run: RunContext, signal: AbortSignal): Promise<boolean> {
  const unknown = unknownActions(run.log.state);
  for (const { call, intent } of unknown) {
    const answer = await askUser(
      run,
      {
        kind: 'settle',
        title: 'Did this take effect?',
        detail: 'It was cut off before its end, and will not be run again without you.',
        command:
          intent?.command ??
          `${call.name} ${intent?.planned?.map(({ path }) => path).join(' ') ?? ''}`,
        choices: [
          { id: 'done', label: 'It took effect' },
          { id: 'failed', label: 'It did not' },
          { id: 'later', label: 'I do not know yet' },
        ],
      },
      signal,
    );
    const status = (['done', 'failed'] as const).find((id) => chose(answer, id));
    if (!status) return false;
    run.log.record({ type: 'settled', id: call.id, status });
  }
  return unknown.length > 0;
}
