import { mayOfferOpinion } from '../checks';
import { type Check, describeCheck, explainFailure } from '../domain/checks';
import type { Stop, StopReason } from '../domain/events';
import type { KindName } from '../domain/options';
import { choiceOf, type Prompt, typedText } from '../domain/prompts';
import type { RunState } from '../domain/state';
import { judge, kindNamed, kindOf } from '../kinds';
import { changedFiles, spentSinceResume } from '../state';
import { askUser, type Proposal } from '../tools';
import { reachVerdict } from '../verdict';
import type { Agent } from './agent';
import type { Consequence } from './calls';

const MAX_REJECTIONS = 3;
const LOW_CONFIDENCE = 0.5;
const ANSWERED = "The answer is the model's own, and nothing has checked it.";
const ONLY_A_QUESTION = 'If the task was only a question, finish with kind answer.';
const USER_SPOKE = notFinished('Not finished: the user has sent a message. Act on it first.');

/** The model says that it is done. This puts the verdict into words for it, and ends the run. */
export async function judgeProposal(agent: Agent, proposal: Proposal): Promise<Consequence> {
  const { run, signal } = agent;
  const { state } = run.log;
  if (state.unread) return USER_SPOKE;
  if (proposal.status === 'blocked') {
    const stop = stopFor(state, proposal, 'blocked', 'The model says that it cannot go on.');
    return { stop, result: { output: 'The run ends here.' } };
  }
  if (state.mode === 'ask' || proposal.kind === 'answer') {
    const stop = { ...stopFor(state, proposal, 'finished', ANSWERED), answered: true };
    return { stop, result: { output: 'The user has your answer.' } };
  }

  const verdict = await reachVerdict(run, {
    gather: () => gatherAll(agent),
    signal,
    acceptTestChanges: state.options.acceptTestChanges,
    claim: {
      cannotMeet: proposal.cannot_meet?.map(({ check }) => check) ?? [],
      plea: pleaOf(state, proposal),
      proposal: proposal.kind && { kind: proposal.kind, summary: proposal.summary },
    },
  });
  switch (verdict.type) {
    case 'interrupted':
      return USER_SPOKE;
    case 'rejected':
      return reject(agent, proposal, verdict.obstacles, verdict.refusal);
    case 'unresolved':
      return leaveToUser(state, proposal, verdict.obstacles);
    case 'kind-proposed':
      return leaveKindToUser(state, proposal, verdict.kind);
    case 'clear':
      return acceptUnlessDoubted(agent, proposal, verdict.checks);
  }
}

/** The other checks make their runs while the second model is still at work. */
async function gatherAll(agent: Agent): Promise<void> {
  const { run, budget, gatherChecks, secondOpinion } = agent;
  const gather = (): Promise<Check[]> => budget.offTheClock(gatherChecks);
  const lacksOpinion = run.log.state.awaitsOpinion;
  await gather();
  if (!lacksOpinion) return;
  await secondOpinion.wait(agent);
  await gather();
}

/** Low confidence raises a card. It never decides the verdict. */
async function acceptUnlessDoubted(
  agent: Agent,
  proposal: Proposal,
  checks: Check[],
): Promise<Consequence> {
  const { run, signal } = agent;
  const accepted: Consequence = {
    stop: stopFor(run.log.state, proposal, 'finished', whyFinished(run.log.state, checks)),
    result: { output: 'Accepted.' },
  };
  if (!hasLowConfidence(proposal)) return accepted;

  const prompt = confidencePrompt(proposal, run.log.state);
  const answer = await askUser(run, prompt, signal);
  if (!answer) {
    run.log.record({ type: 'notice', text: `${prompt.title} Review the diff with care.` });
    return accepted;
  }
  const choice = choiceOf(answer);
  if (choice === 'second-opinion') {
    const options = { ...run.log.state.options, secondOpinion: true };
    run.log.record({ type: 'configured', options });
    agent.secondOpinion.start(agent);
  }
  if (choice === 'finish' || choice === 'second-opinion') {
    // The user may have edited files while the card was up.
    return judgeProposal(agent, { ...proposal, confidence: undefined });
  }
  const request = typedText(answer) ?? 'Resolve what you are unsure of.';
  return notFinished(`The user asks you to keep working. ${request}`);
}

function confidencePrompt({ confidence, summary }: Proposal, state: RunState): Prompt {
  const offer = { id: 'second-opinion', label: 'Get a second opinion' };
  return {
    kind: 'confidence',
    title: `The checks are met, but the model's own confidence is only ${confidence}.`,
    detail: '',
    modelSays: summary,
    choices: [
      { id: 'finish', label: 'Finish, and I will review it' },
      { id: 'continue', label: 'Keep working' },
      ...(mayOfferOpinion(state) ? [offer] : []),
    ],
    textHint: 'Say what to look at',
  };
}

function whyFinished(state: RunState, checks: Check[]): string {
  if (!state.options.testCommand) return `The model is done. ${kindOf(state).wording.untested}`;
  const hasWaiver = checks.some(({ status }) => status === 'waived');
  return hasWaiver ? 'Every check is met, or was waived by you.' : 'Every check is met.';
}

function reject(
  { run }: Agent,
  proposal: Proposal,
  obstacles: Check[],
  refusal: string | undefined,
): Consequence {
  run.log.record({ type: 'rejected' });
  const { rejections } = spentSinceResume(run.log.state);
  const paragraphs = [
    `Not done: the checks reject this (${rejections} of ${MAX_REJECTIONS} tries).`,
  ];
  if (refusal !== undefined) paragraphs.push(`The user does not accept it as it is. ${refusal}`);
  const failing = obstacles.filter(({ status }) => status === 'fail');
  const forUser = [...paragraphs, ...failing.map(titledDetail)].join('\n\n');
  paragraphs.push(...failing.map((check) => explainFailure(check, 'own-model')));
  if (changedFiles(run.log.state).length === 0) paragraphs.push(ONLY_A_QUESTION);
  const rejection = notFinished(paragraphs.join('\n\n'), forUser);
  if (rejections < MAX_REJECTIONS) return rejection;
  const why = `The checks rejected the model's finish ${MAX_REJECTIONS} times.`;
  return { ...rejection, stop: stopFor(run.log.state, proposal, 'stalled', why) };
}

function leaveToUser(state: RunState, proposal: Proposal, obstacles: Check[]): Consequence {
  const decided = obstacles.filter(({ status }) => status !== 'pending');
  const why = `Only you can decide or mend what is left: ${decided.map(named).join(', ')}.`;
  const output = ['Not verified, and left to the user.', ...obstacles.map(describeCheck)].join(
    '\n',
  );
  const forUser = ['Not verified, and left to you.', ...decided.map(titledDetail)].join('\n\n');
  return {
    stop: stopFor(state, proposal, 'needs-user', why),
    result: { output, forUser },
  };
}

function leaveKindToUser(state: RunState, proposal: Proposal, kind: KindName): Consequence {
  const why = `The model proposes to judge this as ${kindNamed(kind).wording.noun}. Only you can set the kind.`;
  return {
    stop: { ...stopFor(state, proposal, 'needs-user', why), proposedKind: kind },
    result: { output: 'Not verified yet: the kind is left to the user.' },
  };
}

function notFinished(output: string, forUser?: string): Consequence {
  return { result: { status: 'failed', output, forUser } };
}

function stopFor(state: RunState, proposal: Proposal, reason: StopReason, detail: string): Stop {
  const account = [proposal.summary, pleaOf(state, proposal)].filter((part) => part !== '');
  const lowConfidence = hasLowConfidence(proposal) || undefined;
  if (lowConfidence) account.push(`Low confidence: ${proposal.confidence}.`);
  return { reason, detail, modelSummary: account.join('\n'), lowConfidence };
}

/** The model knows a check by its id, and the user by its title. */
function pleaOf(state: RunState, { cannot_meet = [] }: Proposal): string {
  const lines = cannot_meet.map(({ check: id, reason }) => {
    const check = judge(state).find((candidate) => candidate.id === id);
    return `Cannot meet ${check ? named(check) : id}: ${reason}`;
  });
  return lines.join('\n');
}

function named({ title }: Check): string {
  return `"${title}"`;
}

function titledDetail(check: Check): string {
  return `${named(check)} is not met. ${check.detail}`;
}

function hasLowConfidence({ confidence }: Proposal): boolean {
  return confidence !== undefined && confidence < LOW_CONFIDENCE;
}
