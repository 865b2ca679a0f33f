import { messageOf } from '../../core/domain/errors';
import { globsIn } from '../../core/util/paths';
import {
  type HostMessage,
  type Intent,
  intentSchema,
  type PanelRequest,
  type Reply,
  type RequestKind,
} from '../../protocol';
import type { NewTask, PanelActions } from './actions';
import { attach, detach, showAttachment } from './attaching';
import { detailOf, failedTest, type NamedText, wholeText } from './details';
import { planAnswerOf } from './plan-answer';
import type { Presenter } from './presenter';
import { listingView } from './views/run';

export interface IntentContext {
  presenter: Presenter;
  actions: PanelActions;
  post: (message: HostMessage) => void;
  showText: (text: NamedText) => Promise<void>;
  onReady: () => void;
}

/** Carries out one message from the page. Never rejects: what goes wrong is shown to the user. */
export async function receive(message: unknown, context: IntentContext): Promise<void> {
  await showingErrors(context, () => carryOut(intentSchema.parse(message), context));
}

async function carryOut(intent: Intent, context: IntentContext): Promise<unknown> {
  const { presenter, actions, post } = context;
  switch (intent.type) {
    case 'ready':
      return context.onReady();
    case 'request':
      return replyTo(intent.request, context).then(
        (value) => post({ type: 'reply', id: intent.id, value }),
        (error: unknown) => post({ type: 'failure', id: intent.id, message: messageOf(error) }),
      );
    case 'do':
      if (intent.action === 'verifyAfresh') return actions.verify({ fresh: true });
      if (intent.action === 'requireProof') return actions.verify({ options: { noProof: false } });
      return actions[intent.action]();
    case 'answer':
      return presenter.cards.answer(intent.card, intent.answer);
    case 'close-error': {
      const buttons = presenter.closeError(intent.error);
      return intent.button === undefined ? undefined : buttons[intent.button]?.run();
    }
    case 'move-window':
      return presenter.moveWindow(intent.from);
    case 'waive':
      return actions.verify({ decisions: { waive: [intent.finding] } });
    case 'unwaive':
      return actions.withdrawWaiver(intent.finding);
    case 'settle':
      return actions.verify({ decisions: { settle: intent.outcome } });
    case 'set-kind':
      return actions.verify({ kind: intent.kind });
    case 'go-back':
      return actions.goBack(intent.turn);
    case 'fix-test':
      return actions.fixTest(failedTest(presenter, intent.test));
    case 'open-file':
      return actions.openFile(intent.path, intent.line);
    case 'open-diff':
      return actions.openDiff(intent.path);
    case 'open-text':
      return context.showText(await wholeText(presenter, intent.source));
    case 'keep':
    case 'undo':
      return actions[intent.type](intent.paths);
  }
}

async function replyTo(request: PanelRequest, context: IntentContext): Promise<Reply<RequestKind>> {
  const { presenter, actions } = context;
  switch (request.kind) {
    case 'start': {
      const { goal, changeKind: kind, scope, noProof, secondOpinion, plan } = request;
      const task = { goal, kind, scope: globsIn(scope), noProof, secondOpinion, plan };
      return (await showingErrors(context, () => start(task, context))) ?? false;
    }
    case 'plan': {
      const answer = (): Promise<boolean> =>
        actions.answerPlan(planAnswerOf(presenter.session, request));
      return (await showingErrors(context, answer)) ?? false;
    }
    case 'say':
      return (await showingErrors(context, () => say(request.text, context))) ?? false;
    case 'suggestions':
      return actions.suggest(request);
    case 'attach':
      return attach(presenter.tray, actions, request);
    case 'detach':
      return detach(presenter.tray, request.id);
    case 'attachment':
      return showAttachment(presenter, request.id);
    case 'runs':
      return (await actions.listRuns()).map(listingView);
    case 'decisions':
      return actions.listDecisions();
    case 'remove-decision':
      return actions.removeDecision(request.decision);
    case 'open-run':
      await actions.openRun(request.id);
      presenter.feed.flush();
      return null;
    default:
      return detailOf(presenter, request);
  }
}

/** Resolves to whether a run began. Until one has, the attachments stay in the box. */
async function start(task: NewTask, { presenter, actions }: IntentContext): Promise<boolean> {
  const { items } = presenter.tray;
  const hasBegun = await actions.start(task, items);
  if (hasBegun) presenter.tray.remove(items);
  return hasBegun;
}

/** Resolves to whether the text was taken. */
async function say(text: string, { presenter, actions }: IntentContext): Promise<boolean> {
  const { items } = presenter.tray;
  const hasAttachments = items.length > 0 && presenter.session !== undefined;
  const attachments = hasAttachments ? await actions.storeAttachments(items) : undefined;
  if (presenter.cards.answerWithMessage(text)) {
    // An answer is words alone, so they follow it as a message, where a model is there to read it.
    if (attachments && presenter.steer('', attachments)) presenter.tray.remove(items);
    return true;
  }
  const isTaken = presenter.steer(text, attachments) || (await actions.resume(text, attachments));
  if (isTaken) presenter.tray.remove(items);
  return isTaken;
}

async function showingErrors<Result>(
  { presenter, actions }: IntentContext,
  act: () => Promise<Result>,
): Promise<Result | undefined> {
  try {
    return await act();
  } catch (error) {
    presenter.addError(messageOf(error), [{ label: 'Show log', run: () => actions.showLog() }]);
    return undefined;
  }
}
