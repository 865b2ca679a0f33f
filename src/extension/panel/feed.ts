import {
  type EntryView,
  joinLive,
  type Live,
  NOTHING_LIVE,
  type Parts,
  type Update,
} from '../../protocol';

const PAUSE_MS = 50;

export interface PanelContents {
  parts: Parts;
  /** Those in the window. */
  entries: EntryView[];
}

/** Keeps one page up to date: gathers changes for a moment, then sends what the page lacks. */
export class Feed {
  private sentParts = new Map<string, string>();
  private sentEntries = new Map<number, string>();
  private live = NOTHING_LIVE;
  private unsentLive?: Live;
  private changed = true;
  private open = false;
  private timer?: NodeJS.Timeout;

  constructor(
    private readonly describe: () => PanelContents,
    private readonly send: (update: Update) => void,
  ) {}

  touch(): void {
    this.changed = true;
    this.schedule();
  }

  stream(delta: Live): void {
    this.live = joinLive(this.live, delta);
    this.unsentLive = joinLive(this.unsentLive ?? { text: '', output: '' }, delta);
    this.schedule();
  }

  /** A page is listening. It may have lost what was sent before, so it gets everything. */
  connect(): void {
    this.open = true;
    this.sentParts.clear();
    this.sentEntries.clear();
    this.unsentLive = this.live;
    this.changed = true;
    this.flush();
  }

  disconnect(): void {
    this.open = false;
    clearTimeout(this.timer);
    this.timer = undefined;
  }

  flush(): void {
    clearTimeout(this.timer);
    this.timer = undefined;
    if (!this.open) return;
    const { parts, entries } = this.changed ? this.differences() : { parts: {}, entries: [] };
    const live = this.unsentLive;
    this.changed = false;
    this.unsentLive = undefined;
    const hasChanges = entries.length > 0 || Object.keys(parts).length > 0;
    if (live || hasChanges) this.send({ type: 'update', parts, entries, live });
  }

  private schedule(): void {
    if (this.open) this.timer ??= setTimeout(() => this.flush(), PAUSE_MS);
  }

  private differences(): Pick<Update, 'parts' | 'entries'> {
    const contents = this.describe();
    const parts = Object.entries(contents.parts);
    const entries = contents.entries.map((entry, offset) => ({
      index: contents.parts.window.from + offset,
      entry,
    }));
    const { sentParts, sentEntries } = this;
    this.sentParts = new Map(parts.map(([name, part]) => [name, JSON.stringify(part)]));
    this.sentEntries = new Map(entries.map(({ index, entry }) => [index, JSON.stringify(entry)]));
    return {
      parts: Object.fromEntries(
        parts.filter(([name]) => sentParts.get(name) !== this.sentParts.get(name)),
      ),
      entries: entries.filter(
        ({ index }) => sentEntries.get(index) !== this.sentEntries.get(index),
      ),
    };
  }
}
