import type { RunEvent } from '../core/domain/events';
import type { Explanation } from '../core/domain/explanation';
import type { Progress } from '../core/domain/ports';
import type { RunResult, Session } from '../core/domain/session';
import { shortened } from '../core/util/wording';
import type { Flags } from './flags';
import { resultLine, resultText } from './result-text';
import { StatusLine } from './status-line';
import { printJson, printLines, stderrStyle, stdoutStyle } from './terminal';
import { describeAction, describeEntry } from './timeline-text';

export interface Reporter {
  begin(session: Session): void;
  event(event: RunEvent): void;
  progress(progress: Progress): void;
  /** Before a question. */
  pause(): void;
  end(result: RunResult, explanation?: Explanation): void;
}

export function reporterFor(flags: Flags): Reporter {
  return flags.json ? jsonReporter() : textReporter(flags);
}

function jsonReporter(): Reporter {
  let session: Session | undefined;
  return {
    begin(begun) {
      session = begun;
      printJson({
        type: 'run',
        runId: begun.state.id,
        testCommand: begun.state.options.testCommand,
      });
    },
    event: (event) => session && printJson(event),
    progress: () => undefined,
    pause: () => undefined,
    end: (result, explanation) =>
      session && printJson(resultLine(session.state, result, explanation)),
  };
}

/** Under --markdown, standard output holds the report alone. */
function textReporter(flags: Flags): Reporter {
  const [stream, style] = flags.markdown
    ? [process.stderr, stderrStyle]
    : [process.stdout, stdoutStyle];
  const status = new StatusLine();
  let session: Session | undefined;
  let shownEntries = 0;
  const print = (lines: string[]): void => {
    if (lines.length === 0) return;
    status.clear();
    printLines(lines, stream);
  };
  return {
    begin(begun) {
      session = begun;
      const { id, mode: kind, goal, options, timeline } = begun.state;
      shownEntries = timeline.length;
      const model =
        kind === 'fix' && !begun.state.stop && options.model ? [`Model: ${options.model}`] : [];
      print([
        style.bold(shortened(goal, 300)),
        style.dim(
          [
            `Run ${id}`,
            ...model,
            `Tests: ${flags.testCommand ?? options.testCommand ?? 'none found'}`,
          ].join(' · '),
        ),
      ]);
    },
    event(event) {
      if (!session) return;
      const { timeline, actions } = session.state;
      print(
        timeline
          .slice(shownEntries)
          .filter(({ kind }) => kind !== 'stop' && kind !== 'asked')
          .flatMap((entry) => describeEntry(entry, style)),
      );
      shownEntries = timeline.length;
      const action = event.type === 'action-ended' ? actions.get(event.id) : undefined;
      if (action) print([describeAction(action, style)]);
      if (event.type === 'request-failed')
        print([
          style.yellow(`The request failed (${event.kind}): ${shortened(event.message, 300)}`),
        ]);
    },
    progress(progress) {
      if (progress.type === 'activity') status.show(progress.text);
    },
    pause: () => status.stop(),
    end(result, explanation) {
      status.stop();
      if (!session) return;
      if (flags.markdown) printLines([session.markdown().trimEnd()]);
      else print(resultText(session.state, result, style, explanation));
    },
  };
}
