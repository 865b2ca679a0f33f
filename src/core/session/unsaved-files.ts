import type { EditorPort } from '../domain/ports';
import type { Workspace } from '../workspace';

/** The editor's unsaved files, less the ignored ones, which no evidence is about. */
export class UnsavedFiles {
  readonly #ignored = new Map<string, boolean>();

  constructor(
    private readonly editor: EditorPort | undefined,
    private readonly workspace: Workspace,
  ) {}

  async exactly(): Promise<string[]> {
    for (const path of this.#all()) {
      const isIgnored = await this.workspace.isIgnored(path).catch(() => false);
      this.#ignored.set(path, isIgnored);
    }
    return this.#notKnownAsIgnored();
  }

  /** A file counts until git has said that it is ignored. Then `onLookedUp` is called. */
  atOnce(onLookedUp: () => void): string[] {
    const unknown = this.#all().filter((path) => !this.#ignored.has(path));
    for (const path of unknown) this.#ignored.set(path, false);
    if (unknown.length > 0) void this.exactly().then(onLookedUp);
    return this.#notKnownAsIgnored();
  }

  #notKnownAsIgnored(): string[] {
    return this.#all().filter((path) => !this.#ignored.get(path));
  }

  #all(): string[] {
    return this.editor?.unsavedFiles() ?? [];
  }
}
