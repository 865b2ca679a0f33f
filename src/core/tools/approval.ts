import { Refusal } from '../domain/errors';
import type { FilePatch } from '../domain/files';
import { spentSinceResume } from '../state';
import { askUser } from './ask';
import type { ToolContext } from './tool';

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

const LONGEST_QUOTED_RULE = 40;
const AFTER_DENIAL =
  'Nothing was done. Do not try to get round this: find a way that needs no approval (run_tests needs none), or use ask_user, or finish as blocked.';

/** Says who approved, or throws the denial. */
export async function approve(
  context: ToolContext,
  request: ApprovalRequest,
): Promise<'user' | 'policy'> {
  const { run, signal } = context;
  const { title, reason, command, patches, rule, onlyInPerson, risky } = request;
  const { approve: mode, maxRisky } = run.log.state.options;
  const byPolicy = mode === 'all' && !onlyInPerson;
  if (!byPolicy && ((mode === 'none' && risky) || !run.host.user))
    throw new Refusal(`Denied: this needs the user's approval. ${reason}`, AFTER_DENIAL);
  if (risky && spentSinceResume(run.log.state).risky >= maxRisky) {
    context.stop({ reason: 'budget', detail: `The budget of ${maxRisky} risky actions is spent.` });
    throw new Refusal(
      'Not run: the budget of risky actions is spent.',
      'Ask again if the run is resumed.',
    );
  }
  if (byPolicy) return 'policy';

  const choices = [
    { id: 'allow', label: 'Allow' },
    ...(rule ? [{ id: 'always', label: 'Always allow here' }] : []),
    { id: 'deny', label: 'Deny' },
  ];
  const detail = rule
    ? `${reason} "Always allow here" allows ${rule.length > LONGEST_QUOTED_RULE ? 'this command' : `"${rule}"`} in this folder.`
    : reason;
  const answer = await askUser(
    run,
    {
      kind: 'approval',
      title,
      detail,
      command,
      patches,
      choices,
      textHint: 'Deny, and say what to do instead',
    },
    signal,
  );
  if (answer && 'text' in answer)
    throw new Refusal(`Denied by the user, who says: ${answer.text}`, 'Nothing was done.');
  if (answer?.choice === 'always' && rule)
    await run.store.remember(({ allowedCommands }) => ({
      allowedCommands: [...allowedCommands, rule],
    }));
  else if (answer?.choice !== 'allow')
    throw new Refusal(
      `Denied${answer ? ' by the user' : ': nobody answered'}. ${reason}`,
      AFTER_DENIAL,
    );
  return 'user';
}

export async function approveSecretRead(context: ToolContext, path: string): Promise<void> {
  const reason = `${path} may hold secrets, and what the agent reads goes to the model service.`;
  await approve(context, { title: `Read ${path}?`, reason, onlyInPerson: true, risky: true });
}
