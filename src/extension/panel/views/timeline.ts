import type { StopReason } from '../../../core/domain/events';
import type { TimelineEntry } from '../../../core/domain/state';
import type { EntryView, Parts } from '../../../protocol';
import { oneLine } from '../../wording';
import { clip, sample } from './bounds';
import { callView } from './calls';

const FOLLOWED_ENTRIES = 25;
const BROWSED_ENTRIES = 120;
const CALLS_IN_TURN = 50;

export const STOP_TITLES: Record<StopReason, string> = {
  finished: 'Finished',
  blocked: 'Blocked',
  'needs-user': 'Needs your decision',
  stalled: 'Stopped making progress',
  budget: 'Reached a limit',
  cancelled: 'Stopped by you',
  'model-error': 'The model could not be used',
  'journal-error': 'The run could not be recorded',
};

/** The stretch of the timeline on show: from `start`, or else its end. A last stop is left to the report. */
export function windowOn(timeline: TimelineEntry[], start: number | undefined): Parts['window'] {
  const total = timeline.length - (timeline.at(-1)?.kind === 'stop' ? 1 : 0);
  const from = Math.max(0, Math.min(start ?? Infinity, total - FOLLOWED_ENTRIES));
  return { from, to: Math.min(total, from + BROWSED_ENTRIES), total };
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
    case 'notice':
      return { ...entry, text: clip(entry.text) };
    case 'asked': {
      const { prompt, answer } = entry;
      const said =
        'text' in answer
          ? answer.text
          : (prompt.choices.find(({ id }) => id === answer.choice)?.label ?? answer.choice);
      return { kind: 'asked', title: oneLine(prompt.title, 500), answer: clip(said) };
    }
    case 'stop':
      return { kind: 'stop', title: STOP_TITLES[entry.stop.reason] };
  }
}
