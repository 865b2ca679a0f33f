import { mkdir, rm, unlink, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { FileVersion } from '../../domain/files';
import { forEachLimited } from '../../util/concurrency';
import { onDisk } from '../disk/names';
import type { Repository } from '../git/repository';
import type { Manifest } from '../store/manifest';
import type { Layout } from './layout';

export const BULK_GIT_PLACE = '.proofloop-git';
/** Fewer files are not worth two more processes. */
const FEWEST_FILES = 80;
const NO_CONVERSION = '* -text !eol -filter -ident -working-tree-encoding\n';

export interface WantedFile extends FileVersion {
  path: string;
}

/**
 * Lets git write the files that its index has, which is faster than we are and leaves our threads
 * to the edits that go on meanwhile. It works in a git folder of its own, and only reads the user's
 * objects.
 */
export class BulkCheckout {
  readonly #gitDir: string;

  constructor(
    private readonly layout: Layout,
    private readonly repository: Repository,
    private readonly index: Manifest,
  ) {
    this.#gitDir = layout.pathOf(BULK_GIT_PLACE);
  }

  /** Gives the files that are still to be written. */
  async write(files: WantedFile[]): Promise<WantedFile[]> {
    const indexed = new Set(
      files.filter(
        ({ path, hash, mode }) => mode !== 'link' && this.index.get(path)?.hash === hash,
      ),
    );
    if (indexed.size < FEWEST_FILES) return files;
    const root = join(this.layout.temporary, this.layout.rootPlace);
    try {
      await this.#checkOut(root, [...indexed]);
      return files.filter((file) => !indexed.has(file));
    } catch {
      await forEachLimited(indexed, ({ path }) =>
        unlink(onDisk(root, path)).catch(() => undefined),
      );
      return files;
    }
  }

  async #checkOut(root: string, files: WantedFile[]): Promise<void> {
    for (const folder of ['refs', 'info']) {
      await mkdir(join(this.#gitDir, folder), { recursive: true });
    }
    await writeFile(join(this.#gitDir, 'HEAD'), 'ref: refs/heads/main\n');
    await writeFile(join(this.#gitDir, 'info/attributes'), NO_CONVERSION);
    await rm(join(this.#gitDir, 'index'), { force: true });
    const env = {
      GIT_DIR: this.#gitDir,
      GIT_WORK_TREE: root,
      GIT_OBJECT_DIRECTORY: join(this.repository.commonDir, 'objects'),
    };
    const input = files
      .map(
        ({ path, hash, mode }) =>
          `${mode === 'executable' ? '100755' : '100644'} ${hash}\t${path}\0`,
      )
      .join('');
    const noHooks = ['-c', `core.hooksPath=${this.#gitDir}`];
    await this.repository.text([...noHooks, 'update-index', '-z', '--index-info'], {
      cwd: root,
      env,
      input,
      inBackground: true,
    });
    await this.repository.text([...noHooks, 'checkout-index', '--all'], {
      cwd: root,
      env,
      inBackground: true,
    });
  }
}
