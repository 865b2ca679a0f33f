import { randomUUID } from 'node:crypto';
import { chmod, constants, mkdir, readFile, rename, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type * as z from 'zod';
import { codeOf, messageOf, StoreError } from '../../domain/errors';
import { parseJsonAs } from '../../util/json';
import { statsOf } from '../disk/files';
import { despiteLocks } from '../disk/platform';

/** Without truncating, as another process may be reading. */
const CREATE = constants.O_WRONLY | constants.O_CREAT;
const READ_ONLY_CODES = ['EROFS', 'EACCES', 'EPERM'];

/** The folder that holds all that is kept about one workspace. Only its owner can read it. */
export class StoreFolder {
  readonly objects: string;
  /** For objects that git makes in passing, which would otherwise land in the user's repository. */
  readonly gitObjects: string;
  #isReadOnly = false;

  constructor(readonly path: string) {
    this.objects = join(path, 'objects');
    this.gitObjects = join(path, 'git-objects');
  }

  get isReadOnly(): boolean {
    return this.#isReadOnly;
  }

  /** Makes the folder. One that is there and cannot be written is still good for reading. */
  open(): Promise<void> {
    return this.writing(async () => {
      try {
        await this.#create();
      } catch (error) {
        const isRefused = READ_ONLY_CODES.includes(codeOf(error) ?? '');
        if (!isRefused || !(await statsOf(this.objects))) throw error;
        this.#isReadOnly = true;
      }
    });
  }

  /** It may have become writable since it was opened. */
  async requireWritable(): Promise<void> {
    if (this.#isReadOnly) await this.writing(() => this.#create());
    this.#isReadOnly = false;
  }

  async #create(): Promise<void> {
    for (const folder of [this.objects, this.gitObjects]) {
      await mkdir(folder, { recursive: true, mode: 0o700 });
    }
    // The store may lie inside the workspace, and must not become part of its own snapshots.
    await writeFile(join(this.path, '.gitignore'), '*\n', { mode: 0o600, flag: CREATE });
    await chmod(this.path, 0o700);
  }

  async writing<T>(operation: () => Promise<T>): Promise<T> {
    try {
      return await operation();
    } catch (error) {
      throw new StoreError(`Cannot write to the store in ${this.path}: ${messageOf(error)}`);
    }
  }

  /** Undefined if it is absent or damaged: these files hold only what can be found out again. */
  async readJson<T>(name: string, schema: z.ZodType<T>): Promise<T | undefined> {
    const text = await readFile(join(this.path, name), 'utf8').catch(() => undefined);
    return parseJsonAs(schema, text);
  }

  writeJson(name: string, value: unknown): Promise<void> {
    const temporary = join(this.path, `${randomUUID()}.tmp`);
    return this.writing(async () => {
      try {
        await writeFile(temporary, JSON.stringify(value), { mode: 0o600 });
        await despiteLocks(() => rename(temporary, join(this.path, name)));
      } catch (error) {
        await rm(temporary, { force: true });
        throw error;
      }
    });
  }

  /** For a file that does no harm if it stays. */
  async forget(name: string): Promise<void> {
    await rm(join(this.path, name)).catch(() => undefined);
  }
}
