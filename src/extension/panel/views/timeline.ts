import type { Stop, StopReason } from '../../../core/domain/events';
import type { Answer, Prompt } from '../../../core/domain/prompts';
import type { TimelineEntry } from '../../../core/domain/state';
import type { EntryView, Parts } from '../../../protocol';
import { oneLine } from '../../wording';
import { attachmentView } from './attachments';
import { clip, sample } from './bounds';
import { callView } from './calls';

const FOLLOWED_ENTRIES = 25;
const BROWSED_ENTRIES = 120;
const CALLS_IN_TURN = 50;

const STOP_TITLES: Record<StopReason, string> = {
  finished: 'Finished',
  blocked: 'Blocked',
  'needs-user': 'Needs your decision',
  stalled: 'Stopped making progress',
  budget: 'Reached a limit',
  cancelled: 'Stopped by you',
  'model-error': 'The model could not be used',
  'journal-error': 'The run could not be recorded',
};

export function stopTitle({ reason, interrupted, answered, planned, wentBack }: Stop): string {
  if (planned) return 'Proposed a plan';
  if (wentBack) return 'Went back';
  if (answered) return 'Answered';
  return interrupted ? 'Interrupted' : STOP_TITLES[reason];
}

/** The part of the timeline on show: from `start`, or else its end. */
export function windowOn(
  timeline: readonly TimelineEntry[],
  start: number | undefined,
): Parts['window'] {
  // A last stop is left to the report.
  const endsInStop = timeline.at(-1)?.kind === 'stop';
  const total = endsInStop ? timeline.length - 1 : timeline.length;
  const from = Math.max(0, Math.min(start ?? Infinity, total - FOLLOWED_ENTRIES));
  return { from, to: Math.min(total, from + BROWSED_ENTRIES), total };
}

function wordsOf(answer: Answer, { choices }: Prompt): string {
  if ('text' in answer) return answer.text;
  return choices.find(({ id }) => id === answer.choice)?.label ?? answer.choice;
}

/** A journal of 0.1.0 does not say what the verdict was. */
function dividerOf(stop: Stop, verified: boolean | undefined): string {
  if (stop.reason !== 'finished' || stop.answered || verified === undefined) return stopTitle(stop);
  return verified ? 'Verified at this point' : 'Not verified at this point';
}

export function entryView(entry: TimelineEntry, isLive: boolean): EntryView {
  switch (entry.kind) {
    case 'turn': {
      const { number, text, cutOff, actions } = entry.turn;
      return {
        kind: 'turn',
        number,
        text: clip(text, 20_000),
        cutOff,
        calls: sample(actions, CALLS_IN_TURN, (action) => callView(action, isLive)),
      };
    }
    case 'message':
      return {
        kind: 'message',
        from: entry.from,
        text: clip(entry.forUser ?? entry.text),
        ...(entry.attachments && { attachments: entry.attachments.map(attachmentView) }),
      };
    case 'notice':
      return { ...entry, text: clip(entry.text) };
    case 'asked': {
      const { prompt, answer } = entry;
      return {
        kind: 'asked',
        title: oneLine(prompt.title, 500),
        answer: clip(wordsOf(answer, prompt)),
        byModel: prompt.kind === 'question',
      };
    }
    case 'stop':
      return { kind: 'stop', title: dividerOf(entry.stop, entry.verified) };
  }
}
