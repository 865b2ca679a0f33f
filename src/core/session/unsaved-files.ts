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
    for (const path of this.editor?.unsavedFiles() ?? [])
      this.#ignored.set(path, await this.workspace.isIgnored(path).catch(() => false));
    return this.#known();
  }

  /** A file that was never looked up counts until it has been. Then `onLookedUp` is called. */
  atOnce(onLookedUp: () => void): string[] {
    const fresh = (this.editor?.unsavedFiles() ?? []).filter((path) => !this.#ignored.has(path));
    for (const path of fresh) this.#ignored.set(path, false);
    if (fresh.length > 0) void this.exactly().then(onLookedUp);
    return this.#known();
  }

  #known(): string[] {
    return (this.editor?.unsavedFiles() ?? []).filter((path) => !this.#ignored.get(path));
  }
}
