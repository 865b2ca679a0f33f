import type { RunEvent } from '../core/domain/events';
import type { Explanation } from '../core/domain/explanation';
import type { ModelErrorKind } from '../core/domain/model';
import type { Progress } from '../core/domain/ports';
import type { RunResult } from '../core/domain/result';
import type { Session } from '../core/domain/session';
import type { Action, RunState } from '../core/domain/state';
import { Queue } from '../core/util/concurrency';
import { shortened } from '../core/util/wording';
import type { Conversation } from './conversation';
import type { Flags } from './flags';
import { resultLine, startLine } from './json-lines';
import { editText } from './patch-text';
import { resultText } from './result-text';
import { StatusLine } from './status-line';
import { linesOf, printJson, printLines, stderrStyle, stdoutStyle, type Style } from './terminal';
import { describeAction, describeEntry, subjectOf } from './timeline-text';

/** These are not retried, so the result or the notice of a fallback model tells them. */
const FINAL_FAILURES: ModelErrorKind[] = ['auth', 'quota', 'not-found', 'bad-request'];

/** Prints a run while it goes on. Events that come before `begin` are left out. */
export interface Reporter {
  begin(session: Session): void;
  event(event: RunEvent): void;
  progress?(progress: Progress): void;
  /** Resolves once all so far is printed. Called before a question, and before `end`. */
  pause?(): Promise<void>;
  end(session: Session, result: RunResult, explanation?: Explanation): void;
}

export function reporterFor(flags: Flags, conversation?: Conversation): Reporter {
  return flags.json ? new JsonReporter() : new TextReporter(flags, conversation);
}

class JsonReporter implements Reporter {
  private hasBegun = false;

  begin({ state }: Session): void {
    this.hasBegun = true;
    printJson(startLine(state));
  }

  event(event: RunEvent): void {
    if (this.hasBegun) printJson(event);
  }

  end({ state }: Session, result: RunResult, explanation?: Explanation): void {
    printJson(resultLine(state, result, explanation));
  }
}

class TextReporter implements Reporter {
  private readonly status: StatusLine;
  /** A diff has to be loaded, and what follows it waits. */
  private readonly output = new Queue();
  private readonly stream: NodeJS.WriteStream;
  private readonly style: Style;
  private session?: Session;
  private shownEntries = 0;

  constructor(
    private readonly flags: Flags,
    private readonly conversation?: Conversation,
  ) {
    this.status = new StatusLine(conversation?.keyboard);
    // Under --markdown, standard output holds the report alone.
    this.stream = flags.markdown ? process.stderr : process.stdout;
    this.style = flags.markdown ? stderrStyle : stdoutStyle;
  }

  begin(session: Session): void {
    this.session = session;
    const { id, mode, stop, goal, options, timeline } = session.state;
    this.shownEntries = timeline.length;

    const facts = [`Run ${id}`];
    if (mode !== 'check' && !stop && options.model) facts.push(`Model: ${options.model}`);
    if (mode !== 'ask') {
      facts.push(`Tests: ${this.flags.testCommand ?? options.testCommand ?? 'none found'}`);
    }
    this.print([this.style.bold(shortened(goal, 300)), this.style.dim(facts.join(' · '))]);
  }

  event(event: RunEvent): void {
    if (!this.session) return;
    const { state } = this.session;
    this.printNewEntries(state);
    if (event.type === 'action-ended') {
      const action = state.actions.get(event.id);
      if (action) this.printAction(action, this.session);
    }
    if (event.type === 'request-failed' && !FINAL_FAILURES.includes(event.kind)) {
      const text = `The request failed (${event.kind}): ${shortened(event.message, 300)}`;
      this.printInTurn([this.style.yellow(text)]);
    }
  }

  progress(progress: Progress): void {
    if (progress.type === 'activity') this.status.show(progress.text);
  }

  async pause(): Promise<void> {
    await this.output.run(() => Promise.resolve());
    this.status.stop();
  }

  end(session: Session, result: RunResult, explanation?: Explanation): void {
    this.status.stop();
    if (this.flags.markdown) printLines(linesOf(session.markdown()));
    else this.print(resultText(session.state, result, this.style, explanation));
  }

  private printNewEntries({ timeline }: RunState): void {
    for (const entry of timeline.slice(this.shownEntries)) {
      // The result tells of the stop, and a question is on the screen already.
      if (entry.kind === 'stop' || entry.kind === 'asked') continue;
      if (entry.kind === 'message' && this.conversation?.wasTyped(entry.text)) continue;
      this.printInTurn(describeEntry(entry, this.style));
    }
    this.shownEntries = timeline.length;
  }

  private printAction(action: Action, session: Session): void {
    this.printInTurn(describeAction(action, session, this.style));
    if (action.changes.length === 0) return;
    // An edit that the user approved was shown in the question.
    if (action.intent?.planned && action.intent.approval === 'user') return;
    // A diff that cannot be loaded is no reason to stop a run.
    const patches = session.patches(action.call.id).catch(() => []);
    const namedPath = subjectOf(action.call.arguments);
    this.printInTurn(patches.then((loaded) => editText(loaded, this.style, namedPath)));
  }

  private printInTurn(lines: string[] | Promise<string[]>): void {
    void this.output.run(async () => this.print(await lines));
  }

  private print(lines: string[]): void {
    this.status.clear();
    printLines(lines, this.stream);
  }
}
