import {
  type EntryView,
  isBusy,
  joinLive,
  type Live,
  NO_PARTS,
  NOTHING_LIVE,
  type PageName,
  type Parts,
  type Update,
} from '../protocol';
import type { PushedMessage } from './host';

export type Page = { name: PageName } | { name: 'turn'; number: number };

export interface PanelState {
  /** Nothing is drawn before the host has spoken, so that an empty state does not flash by. */
  loaded: boolean;
  parts: Parts;
  /** By their place in the timeline. */
  entries: Map<number, EntryView>;
  live: Live;
  page: Page;
  /** Counts the user's requests for the focus. */
  focusRequests: number;
}

export const INITIAL_STATE: PanelState = {
  loaded: false,
  parts: NO_PARTS,
  entries: new Map(),
  live: NOTHING_LIVE,
  page: { name: 'run' },
  focusRequests: 0,
};

export type Change = PushedMessage | { type: 'go'; page: Page };

export function reduce(state: PanelState, change: Change): PanelState {
  switch (change.type) {
    case 'update':
      return updated(state, change);
    case 'go':
      return { ...state, page: change.page };
    case 'navigate':
      return { ...state, page: { name: change.page }, focusRequests: state.focusRequests + 1 };
    case 'focus':
      return { ...state, focusRequests: state.focusRequests + 1 };
  }
}

function updated(state: PanelState, update: Update): PanelState {
  const parts = { ...state.parts, ...update.parts };
  const { from, to } = parts.window;
  const kept = [...state.entries].filter(([index]) => index >= from && index < to);
  // The first run to be shown does not take the user off the page that they asked for.
  const isOtherRun = state.parts.run !== null && parts.run?.id !== state.parts.run.id;
  const received = update.entries.map(({ index, entry }) => [index, entry] as const);
  const hasBegun = state.loaded && isBusy(parts.operation) && !isBusy(state.parts.operation);
  return {
    ...state,
    loaded: true,
    parts,
    entries: new Map([...kept, ...received]),
    live: update.live ? joinLive(state.live, update.live) : state.live,
    page: isOtherRun || hasBegun ? { name: 'run' } : state.page,
  };
}
