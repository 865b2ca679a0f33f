import type { RunEvent } from '../core/domain/events';
import type { Explanation } from '../core/domain/explanation';
import type { Progress } from '../core/domain/ports';
import type { RunResult } from '../core/domain/result';
import type { Session } from '../core/domain/session';
import type { RunState } from '../core/domain/state';
import { shortened } from '../core/util/wording';
import type { Flags } from './flags';
import { resultLine, startLine } from './json-lines';
import { resultText } from './result-text';
import { StatusLine } from './status-line';
import { linesOf, printJson, printLines, stderrStyle, stdoutStyle, type Style } from './terminal';
import { describeAction, describeEntry } from './timeline-text';

/** Prints a run while it goes on. Events that come before `begin` are left out. */
export interface Reporter {
  begin(session: Session): void;
  event(event: RunEvent): void;
  progress?(progress: Progress): void;
  /** Called before the user is asked a question. */
  pause?(): void;
  end(session: Session, result: RunResult, explanation?: Explanation): void;
}

export function reporterFor(flags: Flags): Reporter {
  return flags.json ? new JsonReporter() : new TextReporter(flags);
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
  private readonly status = new StatusLine();
  private readonly stream: NodeJS.WriteStream;
  private readonly style: Style;
  private session?: Session;
  private shownEntries = 0;

  constructor(private readonly flags: Flags) {
    // Under --markdown, standard output holds the report alone.
    this.stream = flags.markdown ? process.stderr : process.stdout;
    this.style = flags.markdown ? stderrStyle : stdoutStyle;
  }

  begin(session: Session): void {
    this.session = session;
    const { id, mode, stop, goal, options, timeline } = session.state;
    this.shownEntries = timeline.length;

    const facts = [`Run ${id}`];
    if (mode === 'fix' && !stop && options.model) facts.push(`Model: ${options.model}`);
    facts.push(`Tests: ${this.flags.testCommand ?? options.testCommand ?? 'none found'}`);
    this.print([this.style.bold(shortened(goal, 300)), this.style.dim(facts.join(' · '))]);
  }

  event(event: RunEvent): void {
    if (!this.session) return;
    const { state } = this.session;
    this.printNewEntries(state);
    if (event.type === 'action-ended') {
      const action = state.actions.get(event.id);
      if (action) this.print(describeAction(action, this.session, this.style));
    }
    if (event.type === 'request-failed') {
      const text = `The request failed (${event.kind}): ${shortened(event.message, 300)}`;
      this.print([this.style.yellow(text)]);
    }
  }

  progress(progress: Progress): void {
    if (progress.type === 'activity') this.status.show(progress.text);
  }

  pause(): void {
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
      this.print(describeEntry(entry, this.style));
    }
    this.shownEntries = timeline.length;
  }

  private print(lines: string[]): void {
    this.status.clear();
    printLines(lines, this.stream);
  }
}
