import { isInScope } from '../checks';
import { Refusal } from '../domain/errors';
import { type FileChange, type FileVersion, sameVersion } from '../domain/files';
import type { FileToEdit } from '../edits';
import { listed } from '../util/wording';
import { isProtected, isSecret, isStandIn, REDACTED } from '../policy';
import { isTestPath } from '../runners';
import { approve, approveSecretRead } from './approval';
import { saveFirst } from './ask';
import { namedEncoding } from './named-encoding';
import { patchesOf } from './patches';
import type { ToolContext, ToolResult } from './tool';

export interface OpenedFile extends FileToEdit {
  version: FileVersion | null;
}

/** The one way in which tools write files: read, plan, approve, record the intent, write all or none. */
export class ChangeSet {
  readonly #opened = new Map<string, OpenedFile>();
  readonly #changes = new Map<string, FileChange>();

  constructor(private readonly context: ToolContext) {}

  async open(given: string): Promise<OpenedFile> {
    const { run } = this.context;
    if (/[/\\]$/.test(given))
      throw new Refusal(`${given} names a folder.`, 'Name a file. Its folders are made with it.');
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
    { path, bytes: old, version }: OpenedFile,
    bytes: Buffer,
    mode = version?.mode ?? 'file',
  ): Promise<void> {
    const { workspace, host } = this.context.run;
    // The model read the file with the key blanked, and would write the blank in its place.
    if (
      old &&
      bytes.includes(REDACTED) &&
      host
        .secrets?.()
        .some((key) => old.includes(key) && !bytes.includes(key) && !isStandIn(key.trim()))
    ) {
      throw new Refusal(
        `${path} holds a key, which you saw as ${REDACTED}. Nothing was written.`,
        'Edit only the lines that you mean to change.',
      );
    }
    const [hash] = await Promise.all([workspace.store(bytes), old && workspace.store(old)]);
    this.#add({ path, before: version, after: { hash, mode } });
  }

  /** A link goes itself, and its target stays. Says whether there was such a file. */
  async remove(given: string): Promise<boolean> {
    const { workspace } = this.context.run;
    const [, folder = '', name = ''] = /^(.*[/\\])?(.*)$/s.exec(given) ?? [];
    const unfollowed = (await workspace.resolve(`${folder}\u2400`)).replace(/\u2400$/, () => name);
    const link = ['', '.', '..', '.git'].includes(name)
      ? null
      : await workspace.versionOnDisk(unfollowed).catch(() => null);
    if (link?.mode === 'link') {
      workspace.track(unfollowed);
      await workspace.snapshot();
      this.#add({ path: unfollowed, before: link, after: null });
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

  async apply(): Promise<ToolResult> {
    const {
      run: { log, workspace, host },
      callId,
      signal,
    } = this.context;
    const changes = [...this.#changes.values()].filter(
      ({ before, after }) => !sameVersion(before, after),
    );
    if (changes.length === 0)
      throw new Refusal(
        'The file already holds exactly this. Nothing was written.',
        'Go on to the next step.',
      );
    const paths = changes.map(({ path }) => path);
    const { approval, risky } = await this.#approve(changes);
    for (const path of paths) await this.#saveUnsaved(path);
    signal.throwIfAborted();

    for (const { path, before } of changes)
      if (await workspace.isIgnored(path)) log.record({ type: 'tracked', path, before });
    log.record({ type: 'action-started', id: callId, approval, risky, planned: changes });
    await log.flush();
    const write = async (): Promise<void> =>
      log.record({
        type: 'changed',
        action: callId,
        changes,
        snapshot: await workspace.apply(changes),
      });
    const errors = host.editor
      ? await host.editor.newErrors(paths, write)
      : await write().then(() => []);

    const lines = changes.map(
      ({ path, before, after }) =>
        `${!before ? 'Created' : !after ? 'Deleted' : 'Changed'} ${path}.`,
    );
    return {
      output: [
        ...lines,
        ...(errors.length > 0
          ? ['New errors from the language server:', ...errors.slice(0, 20)]
          : []),
      ].join('\n'),
    };
  }

  #add(change: FileChange): void {
    if (this.#changes.has(change.path))
      throw new Refusal(
        `Two names in this edit are the same file, ${change.path}. Nothing was written.`,
        'Use one name for it.',
      );
    this.#changes.set(change.path, change);
  }

  async #saveUnsaved(path: string): Promise<void> {
    const unsaved = await saveFirst(
      this.context.run,
      [path],
      'The agent wants to edit it, and it has unsaved edits of yours.',
      this.context.signal,
    );
    if (unsaved.length > 0)
      throw new Refusal(
        `Denied: ${path} has unsaved edits, and the user did not save them.`,
        'Leave this file alone, or use ask_user.',
      );
  }

  async #approve(
    changes: FileChange[],
  ): Promise<{ approval: 'not-needed' | 'user' | 'policy'; risky: boolean }> {
    const {
      log: { state },
      workspace,
    } = this.context.run;
    const { scope, askBeforeEdits } = state.options;
    const widensScope = (path: string): boolean =>
      scope.length > 0 && !isTestPath(path) && !isInScope(scope, { path, testPath: false });
    const reasons = changes.flatMap(({ path, after }) => {
      const createdByRun =
        state.edits.get(path)?.[0]?.before === null &&
        sameVersion(
          state.edits.get(path)?.at(-1)?.after ?? null,
          this.#changes.get(path)?.before ?? null,
        );
      if (after === null && createdByRun) return [];
      if (widensScope(path)) return [`${path} is outside the scope (${listed(scope)}).`];
      if (isSecret(path)) return [`${path} may hold secrets.`];
      if (isProtected(path)) return [`${path} is a protected file.`];
      return after === null ? [`${path} would be deleted, and this run did not create it.`] : [];
    });
    const risky = reasons.length > 0;
    if (!risky && !askBeforeEdits) return { approval: 'not-needed', risky };
    const approval = await approve(this.context, {
      title: `${changes.every(({ after }) => after === null) ? 'Delete' : 'Change'} ${listed(
        changes.map(({ path }) => path),
        3,
      )}?`,
      reason: risky ? reasons.join(' ') : 'You asked to see each edit first.',
      patches: await patchesOf(workspace, changes, (path) => namedEncoding(this.context.run, path)),
      onlyInPerson: askBeforeEdits || changes.some(({ path }) => widensScope(path)),
      risky,
    });
    return { approval, risky };
  }
}
