import { UsageError } from '../../core/domain/errors';
import type { PlanAnswer, Session } from '../../core/domain/session';
import { globsIn } from '../../core/util/paths';
import type { RequestOf } from '../../protocol';
import { planKeyOf } from './views/plan';

/** What the user did on the plan's card, as a request to the run. */
export function planAnswerOf(
  session: Session | undefined,
  { accepted, edits }: RequestOf<'plan'>,
): PlanAnswer {
  const shown = session?.result().plan;
  if (!shown || planKeyOf(session.state) !== edits.of) {
    throw new UsageError('That plan no longer awaits your answer.');
  }
  const { text = shown.text, changeKind: kind, remark: message } = edits;
  const scope = edits.scope === undefined ? undefined : globsIn(edits.scope);
  // A terminal may have got another plan meanwhile. What is accepted is what the user saw.
  const options = accepted
    ? { kind: kind ?? shown.kind, scope: scope ?? shown.scope }
    : { kind, scope };
  return { plan: { accepted, text }, options, message };
}
