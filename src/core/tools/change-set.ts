import { Refusal } from '../domain/errors';
import { type FileChange, type FileVersion, sameVersion } from '../domain/files';
import { decodeText, type FileToEdit } from '../edits';
import { secretsOf } from '../evidence';
import { isSecret, isStandIn, REDACTED } from '../policy';
import { approveSecretRead } from './approval';
import { saveFirst } from './ask';
import { brokenSyntax } from './broken-syntax';
import { approveEdit } from './edit-approval';
import { findLookAlike } from './look-alikes';
import { movesAmong } from './moves';
import { namedEncoding } from './named-encoding';
import type { ToolContext, ToolResult } from './tool';

const LISTED_ERRORS = 20;
const NEVER_LINKS = ['', '.', '..', '.git'];
/** A name that no file has. Resolving it follows only the links among the folders above it. */
const UNUSED_NAME = '\u2400';

export interface OpenedFile extends FileToEdit {
  version: FileVersion | null;
}

/** How every tool writes files: read, plan, approve, record the intent, write all or none. */
export class ChangeSet {
  readonly #opened = new Map<string, OpenedFile>();
  readonly #changes = new Map<string, FileChange>();
  readonly #notes: string[] = [];

  constructor(private readonly context: ToolContext) {}

  async open(given: string): Promise<OpenedFile> {
    const { run } = this.context;
    if (/[/\\]$/.test(given)) {
      throw new Refusal(`${given} names a folder.`, 'Name a file. Its folders are made with it.');
    }
    const path = await run.workspace.resolve(given);
    const known = this.#opened.get(path);
    if (known) return known;
    await this.#saveUnsaved(path);
    const { bytes = null, version = null } = (await run.workspace.read(path)) ?? {};
    // A refused edit quotes the file, so editing is reading.
    if (bytes && (isSecret(path) || isSecret(given))) await approveSecretRead(this.context, path);
    const file = { path, bytes, version, encoding: namedEncoding(run, path) };
    this.#opened.set(path, file);
    return file;
  }

  async write(
    { path, bytes: old, version, encoding }: OpenedFile,
    bytes: Buffer,
    mode = version?.mode ?? 'file',
  ): Promise<void> {
    const { workspace } = this.context.run;
    if (old && this.#blanksKey(old, bytes)) {
      throw new Refusal(
        `${path} holds a key, which you saw as ${REDACTED}. Nothing was written.`,
        'Edit only the lines that you mean to change.',
      );
    }
    const [hash] = await Promise.all([workspace.store(bytes), old && workspace.store(old)]);
    this.#add({ path, before: version, after: { hash, mode } });

    const before = old && decodeText(old, encoding);
    const after = before && decodeText(bytes, encoding);
    if (!before || typeof after !== 'string') return;
    // A parser that fails, on a text that is nested too deeply say, must not stop the edit.
    const warning = await brokenSyntax(path, before, after).catch(() => undefined);
    if (warning) this.#notes.push(warning);
  }

  /** A link goes itself, and its target stays. Says whether there was such a file. */
  async remove(given: string): Promise<boolean> {
    const { workspace } = this.context.run;
    const link = await this.#linkAt(given);
    if (link) {
      workspace.track(link.path);
      await workspace.snapshot();
      this.#add({ path: link.path, before: link.version, after: null });
      return true;
    }
    const path = await workspace.resolve(given);
    await this.#saveUnsaved(path);
    const file = await workspace.read(path);
    if (!file) return false;
    await workspace.store(file.bytes);
    this.#add({ path, before: this.#opened.get(path)?.version ?? file.version, after: null });
    return true;
  }

  /** With its bytes and permissions. A link goes itself. Says whether there was such a file. */
  async move(given: string, newPath: string): Promise<boolean> {
    const link = await this.#linkAt(given);
    const { version } = link ?? (await this.open(given));
    if (!version) return false;
    const target = (await this.#linkAt(newPath)) ?? (await this.open(newPath));
    if (target.version) {
      throw new Refusal(
        `${target.path} exists already. Nothing was moved.`,
        'Choose another name, or delete that file first.',
      );
    }
    await this.remove(given);
    this.#add({ path: target.path, before: null, after: version });
    return true;
  }

  /** Adds a line to the result. */
  note(text: string): void {
    this.#notes.push(text);
  }

  async apply(): Promise<ToolResult> {
    const { run, callId, signal } = this.context;
    const { log, workspace } = run;
    const planned = [...this.#changes.values()];
    const changes = planned.filter(({ before, after }) => !sameVersion(before, after));
    if (changes.length === 0) {
      throw new Refusal(
        'The file already holds exactly this. Nothing was written.',
        'Go on to the next step.',
      );
    }
    await this.#refuseTwins(changes);
    const { approval, risky } = await approveEdit(this.context, changes);
    // The user may have typed while the question was open.
    for (const { path } of changes) await this.#saveUnsaved(path);
    signal.throwIfAborted();

    for (const { path, before } of changes) {
      if (await workspace.isIgnored(path)) log.record({ type: 'tracked', path, before });
    }
    log.record({ type: 'action-started', id: callId, approval, risky, planned: changes });
    await log.flush();
    const errors = await this.#writeToDisk(changes);

    const lines = [...describeChanges(changes), ...this.#notes];
    if (errors.length > 0) {
      lines.push('New errors from the language server:', ...errors.slice(0, LISTED_ERRORS));
    }
    return { output: lines.join('\n') };
  }

  /** No new file gets a name that looks like another's, unless that one goes in the same change. */
  async #refuseTwins(changes: FileChange[]): Promise<void> {
    const removed = changes.filter(({ after }) => !after);
    for (const { path } of changes.filter(({ before }) => !before)) {
      const twin = await findLookAlike(this.context.run.workspace.root, path);
      if (!twin || removed.some((gone) => `${gone.path}/`.startsWith(`${twin.path}/`))) continue;
      throw new Refusal(
        `${path} was not created. ${twin.difference} Nothing was written.`,
        'Use the name that exists, or one that looks different.',
      );
    }
  }

  /** Gives the errors that the editor's language server reports because of it. */
  async #writeToDisk(changes: FileChange[]): Promise<string[]> {
    const { log, workspace, host } = this.context.run;
    const write = async (): Promise<void> => {
      const snapshot = await workspace.apply(changes);
      log.record({ type: 'changed', action: this.context.callId, changes, snapshot });
    };
    const paths = changes.map(({ path }) => path);
    if (host.editor) return host.editor.newErrors(paths, write);
    await write();
    return [];
  }

  /** The model read the file with a key blanked, and would write the blank in its place. */
  #blanksKey(old: Buffer, bytes: Buffer): boolean {
    if (!bytes.includes(REDACTED)) return false;
    const keys = secretsOf(this.context.run.host);
    return keys.some((key) => old.includes(key) && !bytes.includes(key) && !isStandIn(key.trim()));
  }

  async #linkAt(given: string): Promise<{ path: string; version: FileVersion } | undefined> {
    const { workspace } = this.context.run;
    const nameStart = Math.max(given.lastIndexOf('/'), given.lastIndexOf('\\')) + 1;
    const name = given.slice(nameStart);
    const sibling = await workspace.resolve(given.slice(0, nameStart) + UNUSED_NAME);
    if (NEVER_LINKS.includes(name)) return undefined;
    const path = sibling.slice(0, -UNUSED_NAME.length) + name;
    const version = await workspace.versionOnDisk(path).catch(() => null);
    return version?.mode === 'link' ? { path, version } : undefined;
  }

  #add(change: FileChange): void {
    if (this.#changes.has(change.path)) {
      throw new Refusal(
        `Two names in this edit are the same file, ${change.path}. Nothing was written.`,
        'Use one name for it.',
      );
    }
    this.#changes.set(change.path, change);
  }

  async #saveUnsaved(path: string): Promise<void> {
    const unsaved = await saveFirst(
      this.context.run,
      [path],
      'The agent wants to edit it, and it has unsaved edits of yours.',
      this.context.signal,
    );
    if (unsaved.length > 0) {
      throw new Refusal(
        `Denied: ${path} has unsaved edits, and the user did not save them.`,
        'Leave this file alone, or use ask_user.',
      );
    }
  }
}

function describeChanges(changes: FileChange[]): string[] {
  const moves = movesAmong(changes);
  const moved = new Set(moves.flatMap(({ from, to }) => [from, to]));
  return [
    ...moves.map(({ from, to }) => `Moved ${from} to ${to}.`),
    ...changes.filter(({ path }) => !moved.has(path)).map(describeChange),
  ];
}

function describeChange({ path, before, after }: FileChange): string {
  if (!before) return `Created ${path}.`;
  return after ? `Changed ${path}.` : `Deleted ${path}.`;
}
