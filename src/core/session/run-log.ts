import type { EventOf, NewEvent, RunEvent } from '../domain/events';
import type { Host, Recorder } from '../domain/ports';
import type { MutableRunState, RunState } from '../domain/state';
import { withoutSecrets } from '../evidence';
import type { Journal } from '../journal';
import { applyEvent, initialState, reduce } from '../state';

/** Joins a journal to the state that its events make. */
export class RunLog implements Recorder {
  /** A comparison that was made for display alone, and that the journal lacks. */
  #previewed: string | undefined;

  private constructor(
    private readonly journal: Journal,
    private readonly host: Host,
    private current: MutableRunState,
  ) {}

  get state(): RunState {
    return this.current;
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
    this.host.onEvent?.(stamped);
  }

  /** For what is only looked at between operations, such as the files while the user types. */
  preview(event: NewEvent): void {
    if (event.type === 'compared') {
      this.#forgetPreview();
      if (this.current.comparisons.has(event.comparison.snapshot)) return;
      this.#previewed = event.comparison.snapshot;
    }
    applyEvent(this.current, { ...event, at: Date.now() });
  }

  flush(): Promise<void> {
    return this.journal.flush();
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
      this.current = reduce(await this.journal.read());
      this.#previewed = undefined;
      this.host.onProgress?.({ type: 'refreshed' });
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
