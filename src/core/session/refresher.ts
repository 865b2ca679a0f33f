import { isDeepStrictEqual } from 'node:util';
import type { Recorder } from '../domain/ports';
import { observe, type RunContext } from '../evidence';
import { Queue } from '../util/concurrency';
import type { Operations } from './operations';
import type { RunLog } from './run-log';
import type { UnsavedFiles } from './unsaved-files';

/** Keeps the state that is shown in step with the files. It takes no lock and journals nothing. */
export class Refresher {
  readonly #queue = new Queue();

  constructor(
    private readonly run: RunContext,
    private readonly log: RunLog,
    private readonly operations: Operations,
    private readonly unsaved: UnsavedFiles,
  ) {}

  refresh(): Promise<void> {
    return this.#queue.run(async () => {
      // An operation looks at the files by itself.
      if (this.operations.isBusy) return this.refreshUnsaved();
      await observe({ ...this.run, log: this.#previewLog() });
      this.run.host.onProgress?.({ type: 'refreshed' });
    });
  }

  refreshUnsaved(): void {
    const { state } = this.log;
    const unsaved = this.unsaved.atOnce(() => this.refreshUnsaved());
    if (isDeepStrictEqual(unsaved, state.unsaved)) return;
    this.log.preview({ type: 'observed', snapshot: state.snapshot, unsaved });
    this.run.host.onProgress?.({ type: 'refreshed' });
  }

  /** Drops its events once an operation has begun, which has a newer view of the files. */
  #previewLog(): Recorder {
    const startedBefore = this.operations.started;
    return {
      state: this.log.state,
      flush: () => Promise.resolve(),
      write: () => Promise.resolve(),
      record: (event) => {
        if (this.operations.started === startedBefore) this.log.preview(event);
      },
    };
  }
}
