// The real review code and reducer, on a disk, a store and a journal that are held in memory.
import { createHash } from 'node:crypto';
import { Refusal, StoreError } from '../../src/core/domain/errors';
import { runEventSchema } from '../../src/core/domain/events';
import { sameVersion } from '../../src/core/domain/files';
import {
  goBack,
  hunksInBuffer,
  keep,
  listFiles,
  previewUndo,
  redo,
  settleRestore,
  undo,
} from '../../src/core/review';
import { applyEvent } from '../../src/core/state';
import { startedState } from './run-state';

export class Killed extends Error {}

const hashOf = (text) => createHash('sha1').update(text, 'latin1').digest('hex');
const versionOf = (text) => (text === undefined ? null : { hash: hashOf(text), mode: 'file' });

/** Texts hold one byte a character. */
export class MemoryReview {
  disk = new Map();
  buffers = new Map();
  stored = new Map();
  /** Contents that the store refuses. */
  unstorable = new Set();
  journal = [];
  unflushed = [];
  state = startedState();
  /** The write of this number, to the store, the journal or a file, fails with `error`. */
  fault;
  #isDead = false;

  constructor(files = {}) {
    this.disk = new Map(Object.entries(files));
  }

  /** As another process finds things. */
  reopened() {
    const other = new MemoryReview(Object.fromEntries(this.disk));
    other.buffers = new Map(this.buffers);
    other.stored = new Map(this.stored);
    other.journal = [...this.journal];
    for (const event of this.journal) applyEvent(other.state, runEventSchema.parse(event));
    return other;
  }

  get files() {
    return Object.fromEntries([...this.disk].sort());
  }

  write(path, text) {
    if (text === undefined) this.disk.delete(path);
    else this.disk.set(path, text);
  }

  save(path) {
    if (this.buffers.has(path)) this.disk.set(path, this.buffers.get(path));
    this.buffers.delete(path);
  }

  store(text) {
    if (text !== undefined && !this.unstorable.has(text)) this.stored.set(hashOf(text), text);
    return versionOf(text);
  }

  /** Writes the files, and gives their changes. `undefined` deletes. */
  change(files) {
    return Object.entries(files).map(([path, text]) => {
      const before = this.store(this.disk.get(path));
      this.write(path, text);
      return { path, before, after: this.store(text) };
    });
  }

  byTool(files) {
    const changes = this.change(files);
    const id = `call-${this.journal.length}`;
    const calls = [{ id, name: 'edit_file', arguments: '{}' }];
    const usage = { inputTokens: 0, outputTokens: 0 };
    this.record({ type: 'replied', text: '', calls, cutOff: false, usage });
    this.record({
      type: 'action-started',
      id,
      approval: 'not-needed',
      risky: false,
      planned: changes,
    });
    this.record({ type: 'changed', action: id, changes, snapshot: 'now' });
    this.record({ type: 'action-ended', id, status: 'done', output: 'Done.' });
  }

  byCommand(files, more = {}) {
    this.record({ type: 'changed', changes: this.change(files), snapshot: 'now', ...more });
  }

  record(event) {
    this.run.log.record(event);
    this.journal.push(...this.unflushed.splice(0));
  }

  review() {
    return listFiles(this.run, () => undefined);
  }

  async hunks(path) {
    return (await this.review()).find((file) => file.path === path)?.hunks ?? [];
  }

  hunksIn(path, text) {
    return hunksInBuffer(this.run, path, text, undefined);
  }

  previewUndo(request = {}) {
    return previewUndo(this.run, request);
  }

  keep(request = {}) {
    return this.#operation(() => keep(this.run, request));
  }

  undo(request = {}) {
    return this.#operation(() => undo(this.run, request));
  }

  goBack(turn) {
    return this.#operation(() => goBack(this.run, turn));
  }

  redo() {
    return this.#operation(() => redo(this.run));
  }

  settle() {
    return this.#operation(async () => undefined);
  }

  async #operation(work) {
    await settleRestore(this.run);
    const result = await work();
    await this.run.log.flush();
    return result;
  }

  #beforeWrite() {
    if (this.fault && this.fault.number-- <= 0) this.#isDead = true;
    if (this.#isDead) throw this.fault.error === 'kill' ? new Killed() : new StoreError('Full.');
  }

  run = {
    host: {
      editor: {
        unsavedFiles: () => [...this.buffers.keys()],
        save: async (paths) => paths.forEach((path) => this.save(path)),
      },
    },
    log: {
      state: this.state,
      record: (event) => {
        const stamped = { ...event, at: 0 };
        this.unflushed.push(stamped);
        applyEvent(this.state, stamped);
      },
      flush: async () => {
        this.#beforeWrite();
        this.journal.push(...this.unflushed.splice(0));
      },
    },
    workspace: {
      versionOnDisk: async (path) => versionOf(this.disk.get(path)),
      read: async (path) => {
        const text = this.disk.get(path);
        if (text === undefined) return null;
        if (this.unstorable.has(text)) throw new Refusal('Too large.', '');
        return { bytes: Buffer.from(text, 'latin1'), version: versionOf(text) };
      },
      load: async (hash) => {
        if (!this.stored.has(hash)) throw new Refusal('No copy.', '');
        return Buffer.from(this.stored.get(hash), 'latin1');
      },
      canRestore: async ({ hash }) => this.stored.has(hash),
      blockedAmong: async () => [],
      store: async (bytes) => {
        this.#beforeWrite();
        return this.store(bytes.toString('latin1')).hash;
      },
      keep: async (path) => {
        this.#beforeWrite();
        if (this.unstorable.has(this.disk.get(path))) throw new Refusal('Unreadable.', '');
        return this.store(this.disk.get(path));
      },
      restore: async (changes) => {
        for (const { path, before, after } of changes) {
          const isAsPlanned = sameVersion(versionOf(this.disk.get(path)), before);
          if (!isAsPlanned || (after && !this.stored.has(after.hash))) throw new Refusal('No.', '');
        }
        for (const { path, after } of changes) {
          this.#beforeWrite();
          this.write(path, after ? this.stored.get(after.hash) : undefined);
        }
      },
    },
  };
}
