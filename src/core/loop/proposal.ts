import { openFindings } from '../checks';
import { type Check, explainFailure, isMet } from '../domain/checks';
import type { Stop, StopReason } from '../domain/events';
import type { RunState } from '../domain/state';
import { spentSinceResume } from '../state';
import { askUser, type Proposal } from '../tools';
import type { Agent } from './agent';
import type { Consequence } from './calls';
import { consultUser, isUsersDecision, waiveAcceptedFiles } from './consult';

const MAX_REJECTIONS = 3;
const LOW_CONFIDENCE = 0.5;
const USER_SPOKE: Consequence = {
  result: {
    status: 'failed',
    output: 'Not finished: the user has sent a message. Act on it first.',
  },
};

/** The model says that it is done. The checks decide, and what the model cannot mend goes to the user. */
export async function judgeProposal(agent: Agent, proposal: Proposal): Promise<Consequence> {
  const { run, gatherer, budget, signal } = agent;
  const { state } = run.log;
  const end = (reason: StopReason, detail: string, output: string): Consequence => ({
    stop: { reason, detail, modelSummary: accountOf(proposal) },
    result: { output },
  });
  if (state.unread) return USER_SPOKE;
  if (proposal.status === 'blocked')
    return end('blocked', 'The model says that it cannot go on.', 'The run ends here.');
  const pleaded = new Set(proposal.cannot_meet?.map(({ check }) => check));

  for (;;) {
    await budget.offTheClock(() => gatherer.gather());
    const checks = await waiveAcceptedFiles(run, state.options.acceptTestChanges);
    const unmet = stillOpen(state, checks);
    if (state.unread) return USER_SPOKE;
    if (unmet.length === 0) {
      const doubt = await reviewLowConfidence(agent, proposal);
      if (doubt?.result) return { result: doubt.result };
      // The user may have edited files while the card was up.
      if (doubt) proposal = { ...proposal, confidence: undefined };
      else return end('finished', whyFinished(state, checks), 'Accepted.');
      continue;
    }

    // With a user at hand, an honest change of expectation costs one card instead of three rejections.
    const forUser = (check: Check): boolean =>
      pleaded.has(check.id) || (run.host.user !== undefined && isUsersDecision(check));
    if (
      unmet.some(
        (check) => check.status === 'fail' && check.remedy !== undefined && !forUser(check),
      )
    )
      return reject(agent, proposal, unmet);
    const word = await consultUser(run, unmet, { plea: pleaOf(proposal), signal });
    if (word.changedSomething) continue;
    if (
      word.refusal !== undefined &&
      openFindings(unmet).some(({ kind }) => kind !== 'unavailable')
    )
      return reject(agent, proposal, unmet, word.refusal);
    const detail = `Only you can decide or mend what is left: ${unmet
      .filter(({ status }) => status !== 'pending')
      .map(({ id }) => id)
      .join(', ')}.`;
    return end(
      'needs-user',
      detail,
      `Not verified, and left to the user.\n${unmet.map(({ id, status, detail: seen }) => `${id} (${status}): ${seen}`).join('\n')}`,
    );
  }
}

/** Where a project has no tests, the checks that need them are no obstacle to finishing. They do withhold the verdict. */
function stillOpen({ options }: RunState, checks: Check[]): Check[] {
  return checks.filter(
    (check) =>
      !isMet(check) &&
      (Boolean(options.testCommand) ||
        check.status !== 'unavailable' ||
        check.id.startsWith('check:')),
  );
}

function whyFinished({ options }: RunState, checks: Check[]): string {
  if (!options.testCommand)
    return 'The model is done. This project has no tests, so nothing shows that the fix works.';
  return checks.some(({ status }) => status === 'waived')
    ? 'Every check is met, or was waived by you.'
    : 'Every check is met.';
}

function reject(
  { run: { log } }: Agent,
  proposal: Proposal,
  unmet: Check[],
  usersWords?: string,
): Consequence {
  log.record({ type: 'rejected' });
  const { rejections } = spentSinceResume(log.state);
  const failing = unmet.filter(({ status }) => status === 'fail');
  const output = [
    `Not done: the checks reject this (${rejections} of ${MAX_REJECTIONS} tries).`,
    usersWords !== undefined && `The user does not accept it as it is. ${usersWords}`,
    ...failing.map((check) => explainFailure(check, 'own-model')),
  ]
    .filter(Boolean)
    .join('\n\n');
  const detail = `The checks rejected the model's finish ${MAX_REJECTIONS} times.`;
  const stop: Stop | undefined =
    rejections >= MAX_REJECTIONS
      ? { reason: 'stalled', detail, modelSummary: accountOf(proposal) }
      : undefined;
  return { result: { status: 'failed', output }, stop };
}

/** Confidence routes and never decides. Undefined if nobody was asked; a result if the user wants more work. */
async function reviewLowConfidence(
  { run, signal }: Agent,
  { confidence, summary }: Proposal,
): Promise<{ result?: Consequence['result'] } | undefined> {
  if (confidence === undefined || confidence >= LOW_CONFIDENCE) return undefined;
  const title = `The checks are met, but the model's own confidence is only ${confidence}.`;
  const choices = [
    { id: 'finish', label: 'Finish, and I will review it' },
    { id: 'continue', label: 'Keep working' },
  ];
  const answer = await askUser(
    run,
    {
      kind: 'confidence',
      title,
      detail: `The model says: ${summary}`,
      choices,
      textHint: 'Say what to look at',
    },
    signal,
  );
  if (!answer)
    return void run.log.record({ type: 'notice', text: `${title} Review the diff with care.` });
  if ('choice' in answer && answer.choice === 'finish') return {};
  return {
    result: {
      status: 'failed',
      output: `The user asks you to keep working. ${'text' in answer ? answer.text : 'Resolve what you are unsure of.'}`,
    },
  };
}

function pleaOf({ cannot_meet = [] }: Proposal): string {
  return cannot_meet.map(({ check, reason }) => `Cannot meet ${check}: ${reason}`).join('\n');
}

function accountOf(proposal: Proposal): string {
  const { summary, confidence } = proposal;
  const doubt =
    confidence !== undefined && confidence < LOW_CONFIDENCE ? `Low confidence: ${confidence}.` : '';
  return [summary, pleaOf(proposal), doubt].filter(Boolean).join('\n');
}
