import type { Attachment } from '../../core/domain/attachments';
import type { RunEvent } from '../../core/domain/events';
import type { Progress } from '../../core/domain/ports';
import type { FileUnderReview } from '../../core/domain/review';
import type { Session } from '../../core/domain/session';
import { KINDS, kindTakesOpinion } from '../../core/session';
import { isBusy, NO_PARTS, NOTHING_LIVE, type Parts, type Update } from '../../protocol';
import { Tray } from '../attachments/tray';
import type { ErrorButton, Operation } from './actions';
import { Cards } from './cards';
import { Feed, type PanelContents } from './feed';
import { attachmentView } from './views/attachments';
import { clip } from './views/bounds';
import { runParts } from './views/run';
import { entryView, windowOn } from './views/timeline';

const KEPT_ERRORS = 3;

/** Owns all that the panel shows, so that a page can be lost and drawn again at any moment. */
export class Presenter {
  readonly feed: Feed;
  readonly cards = new Cards(() => this.feed.touch());
  readonly tray = new Tray();
  private shown?: { session: Session; folder?: string };
  private operation: Operation | null = null;
  private model: string | null = null;
  private example: Parts['example'] = null;
  private wantsOpinion = false;
  private review: readonly FileUnderReview[] = [];
  private errors: { id: number; message: string; buttons: ErrorButton[] }[] = [];
  private lastErrorId = 0;
  private windowStart?: number;

  constructor(send: (update: Update) => void) {
    this.feed = new Feed(() => this.describe(), send);
    this.tray.onChange(() => this.feed.touch());
  }

  get session(): Session | undefined {
    return this.shown?.session;
  }

  show(session: Session | undefined, folder?: string): void {
    if (session !== this.session) this.windowStart = undefined;
    this.shown = session && { session, folder };
    this.feed.touch();
  }

  setOperation(operation: Operation | null): void {
    if (operation === this.operation) return;
    // An error belongs to its moment: "still working" must not outlast the work.
    if (isBusy(operation) || isBusy(this.operation)) this.errors = [];
    this.operation = operation;
    this.feed.stream(NOTHING_LIVE);
    this.feed.touch();
  }

  setModel(model: string | null): void {
    this.model = model;
    this.feed.touch();
  }

  setExample(example: Parts['example']): void {
    this.example = example;
    this.feed.touch();
  }

  setWantsOpinion(wantsOpinion: boolean): void {
    this.wantsOpinion = wantsOpinion;
    this.feed.touch();
  }

  setReview(files: readonly FileUnderReview[]): void {
    this.review = files;
    this.feed.touch();
  }

  onEvent(event: RunEvent): void {
    // The reply is now a turn of the timeline, or has failed.
    if (event.type === 'replied' || event.type === 'request-failed') this.feed.stream(NOTHING_LIVE);
    this.feed.touch();
  }

  onProgress(progress: Progress): void {
    switch (progress.type) {
      case 'refreshed':
        return this.feed.touch();
      case 'activity':
        return this.feed.stream({ ...NOTHING_LIVE, activity: progress.text });
      case 'text':
        return this.feed.stream({ text: progress.delta, output: '' });
      case 'output':
        return this.feed.stream({ text: '', output: progress.delta });
    }
  }

  /** Whether there was a live run to take the message. */
  steer(text: string, attachments?: Attachment[]): boolean {
    if (this.operation !== 'run' || !this.session) return false;
    this.session.steer(text, attachments);
    return true;
  }

  moveWindow(start: number | undefined): void {
    this.windowStart = start;
    this.feed.touch();
  }

  addError(message: string, buttons: ErrorButton[]): void {
    const others = this.errors.filter((error) => error.message !== message);
    this.errors = [...others, { id: ++this.lastErrorId, message, buttons }].slice(-KEPT_ERRORS);
    this.feed.touch();
  }

  /** Gives back the buttons that the error offered. */
  closeError(id: number): ErrorButton[] {
    const buttons = this.errors.find((error) => error.id === id)?.buttons ?? [];
    this.errors = this.errors.filter((error) => error.id !== id);
    this.feed.touch();
    return buttons;
  }

  private describe(): PanelContents {
    const { shown, operation, model, example, wantsOpinion, review } = this;
    const card = this.cards.view;
    const errors = this.errors.map(({ id, message, buttons }) => ({
      id,
      message: clip(message),
      buttons: buttons.map(({ label }) => label),
    }));
    const timeline = shown?.session.state.timeline ?? [];
    const window = windowOn(timeline, this.windowStart);
    const run =
      shown &&
      runParts(shown.session, { folder: shown.folder, operation, review, waiting: card !== null });
    const isLive = operation === 'run' || shown?.session.isLiveElsewhere === true;
    const kinds = KINDS.map(({ name, wording }) => ({
      name,
      promise: wording.proofPromise,
      takesOpinion: kindTakesOpinion(name),
    }));
    return {
      parts: {
        ...NO_PARTS,
        ...run,
        model,
        example,
        kinds,
        wantsOpinion,
        operation,
        card,
        errors,
        tray: this.tray.items.map(({ attachment }) => attachmentView(attachment)),
        window,
      },
      entries: timeline.slice(window.from, window.to).map((entry) => ({
        ...entryView(entry, isLive),
        ...(shown?.session.state.left.has(entry) && { left: true }),
      })),
    };
  }
}
