import type { EventOf, NewEvent, RunEvent } from '../domain/events';
import type { Host, Recorder } from '../domain/ports';
import type { MutableRunState, RunState } from '../domain/state';
import { withoutSecrets } from '../evidence';
import type { Journal, StoredEvents } from '../journal';
import { applyEvent, initialState, reduce } from '../state';

/** Joins a journal to the state that its events make. */
export class RunLog implements Recorder {
  /** A comparison that was made for display alone, and that the journal lacks. */
  #previewed: string | undefined;
  #revision = 0;

  private constructor(
    private readonly journal: Journal,
    private readonly host: Host,
    private current: MutableRunState,
  ) {}

  get state(): RunState {
    return this.current;
  }

  /** Changes whenever the state does. */
  get revision(): number {
    return this.#revision;
  }

  static async create(
    journal: Journal,
    host: Host,
    start: Omit<EventOf<'started'>, 'at'>,
  ): Promise<RunLog> {
    const started = withoutSecrets({ ...start, at: Date.now() }, host);
    journal.append(JSON.stringify(started));
    await journal.flush();
    return new RunLog(journal, host, initialState(started));
  }

  static async open(journal: Journal, host: Host): Promise<RunLog> {
    return new RunLog(journal, host, reduce(await journal.read()));
  }

  record(event: NewEvent): void {
    const stamped: RunEvent = withoutSecrets({ ...event, at: Date.now() }, this.host);
    this.journal.append(JSON.stringify(stamped));
    applyEvent(this.current, stamped);
    this.#revision++;
    this.host.onEvent?.(stamped);
  }

  /** For what is only looked at between operations, such as the files while the user types. */
  preview(event: NewEvent): void {
    this.#revision++;
    if (event.type === 'compared') {
      this.#forgetPreview();
      if (this.current.comparisons.has(event.comparison.snapshot)) return;
      this.#previewed = event.comparison.snapshot;
    }
    applyEvent(this.current, { ...event, at: Date.now() });
  }

  /** Starts over from what the journal holds, after another process has written to it. */
  replay(events: StoredEvents): void {
    this.current = reduce(events);
    this.#previewed = undefined;
    this.#revision++;
    this.host.onProgress?.({ type: 'refreshed' });
  }

  flush(): Promise<void> {
    return this.journal.flush();
  }

  write(): Promise<void> {
    return this.journal.write();
  }

  close(): Promise<void> {
    return this.journal.close();
  }

  /**
   * Makes the state and the journal agree, whatever was previewed here or written elsewhere. To be
   * called under the lock.
   */
  async catchUp(): Promise<void> {
    if (await this.journal.isOutOfStep()) {
      await this.journal.close();
      this.replay(await this.journal.read());
    }
    this.#forgetPreview();
    const { snapshot, environment, unsaved } = this.current;
    this.record({ type: 'observed', snapshot, environment, unsaved });
  }

  #forgetPreview(): void {
    if (this.#previewed !== undefined) this.current.comparisons.delete(this.#previewed);
    this.#previewed = undefined;
  }
}
