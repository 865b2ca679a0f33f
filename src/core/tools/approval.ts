import { Refusal } from '../domain/errors';
import type { FilePatch } from '../domain/files';
import type { Prompt } from '../domain/prompts';
import { spentSinceResume } from '../state';
import { shortened } from '../util/wording';
import { askUser } from './ask';
import type { ToolContext } from './tool';

/** Who let an action go ahead. */
export type Approval = 'not-needed' | 'user' | 'policy';

export interface ApprovalRequest {
  title: string;
  /** Why it needs approval, as whole sentences. */
  reason: string;
  command?: string;
  patches?: FilePatch[];
  /** What "Always allow here" would add to the allow-list. */
  rule?: string;
  /** No standing approval covers it. */
  onlyInPerson?: boolean;
  /** It counts against the budget of risky actions. */
  risky: boolean;
}

const LONGEST_QUOTED_RULE = 80;
const AFTER_DENIAL =
  'Nothing was done. Do not try to get round this: find a way that needs no approval (run_tests needs none), or use ask_user, or finish as blocked.';

/** Says who approved, or throws the denial. */
export async function approve(context: ToolContext, request: ApprovalRequest): Promise<Approval> {
  const { log, host } = context.run;
  const { reason, onlyInPerson, risky } = request;
  const mode = log.state.options.approve;
  const byPolicy = mode === 'all' && !onlyInPerson;
  const mayAsk = host.user !== undefined && !(mode === 'none' && risky);
  if (!byPolicy && !mayAsk) {
    throw new Refusal(`Denied: this needs the user's approval. ${reason}`, AFTER_DENIAL);
  }
  if (risky) checkRiskyBudget(context);
  if (byPolicy) return 'policy';
  await approveInPerson(context, request);
  return 'user';
}

function checkRiskyBudget(context: ToolContext): void {
  const { state } = context.run.log;
  const { maxRisky } = state.options;
  if (spentSinceResume(state).risky < maxRisky) return;
  context.stop({ reason: 'budget', detail: `The budget of ${maxRisky} risky actions is spent.` });
  throw new Refusal(
    'Not run: the budget of risky actions is spent.',
    'Ask again if the run is resumed.',
  );
}

async function approveInPerson(context: ToolContext, request: ApprovalRequest): Promise<void> {
  const { run, signal } = context;
  const { reason, rule } = request;
  const answer = await askUser(run, promptFor(request), signal);
  if (!answer) throw new Refusal(`Denied: nobody answered. ${reason}`, AFTER_DENIAL);
  if ('text' in answer) {
    throw new Refusal(`Denied by the user, who says: ${answer.text}`, 'Nothing was done.');
  }
  if (answer.choice === 'always' && rule) {
    await run.store.remember(({ allowedCommands }) => ({
      allowedCommands: [...allowedCommands, rule],
    }));
  } else if (answer.choice !== 'allow') {
    throw new Refusal(`Denied by the user. ${reason}`, AFTER_DENIAL);
  }
}

function promptFor({ title, reason, command, patches, rule }: ApprovalRequest): Prompt {
  let detail = reason;
  const choices = [{ id: 'allow', label: 'Allow' }];
  if (rule) {
    const allowed = `"${shortened(rule, LONGEST_QUOTED_RULE)}"`;
    detail += ` "Always allow here" allows ${allowed} in this folder, with any harmless options.`;
    choices.push({ id: 'always', label: 'Always allow here' });
  }
  choices.push({ id: 'deny', label: 'Deny' });
  const textHint = 'Deny, and say what to do instead';
  return { kind: 'approval', title, detail, command, patches, choices, textHint };
}

export async function approveSecretRead(context: ToolContext, path: string): Promise<void> {
  const reason = `${path} may hold secrets, and what the agent reads goes to the model service.`;
  await approve(context, { title: `Read ${path}?`, reason, onlyInPerson: true, risky: true });
}
