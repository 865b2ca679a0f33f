import { join } from 'node:path';
import { type Explanation, explanationSchema } from '../domain/explanation';
import type { RunContext } from '../evidence';

/** A run's hunk labels. The latest are kept beside its journal, so that they outlast a window. */
export class StoredLabels {
  readonly #bySnapshot = new Map<string, Explanation>();
  #latest: Explanation | undefined;

  constructor(private readonly run: RunContext) {}

  /** Of the present files. */
  get current(): Explanation | undefined {
    return this.#bySnapshot.get(this.run.log.state.snapshot);
  }

  get currentOrLatest(): Explanation | undefined {
    return this.current ?? this.#latest;
  }

  add(explanation: Explanation): void {
    this.#bySnapshot.set(explanation.snapshot, explanation);
    this.#latest = explanation;
  }

  /** Labels can be made again, so a store that cannot be written is no fault here. */
  async save(explanation: Explanation): Promise<void> {
    await this.run.store.writeJson(this.#path, explanation).catch(() => undefined);
  }

  async load(): Promise<void> {
    if (this.#latest) return;
    const stored = await this.run.store.readJson(this.#path, explanationSchema);
    if (stored && !this.#latest) this.add(stored);
  }

  get #path(): string {
    const { store, log } = this.run;
    return join(store.runFolder(log.state.id), 'labels.json');
  }
}
