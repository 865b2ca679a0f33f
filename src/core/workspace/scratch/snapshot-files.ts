// Reads the few files of a snapshot that decide what else its copy needs.
import { readlink } from 'node:fs/promises';
import { join } from 'node:path';
import { type ManifestText, namesLocalDependencies, readText } from '../../project';
import { forEachLimited } from '../../util/concurrency';
import { decodeNames } from '../disk/names';
import type { Contents } from '../store/contents';
import type { Manifest } from '../store/manifest';

export interface SnapshotFiles {
  manifests: ManifestText[];
  /** The text of each link, by its path. */
  links: Map<string, string>;
}

interface Versions {
  snapshot: Manifest;
  onDisk: Manifest;
}

export async function readSnapshotFiles(
  root: string,
  { snapshot, onDisk }: Versions,
  contents: Contents,
): Promise<SnapshotFiles> {
  const found: SnapshotFiles = { manifests: [], links: new Map() };
  for await (const portion of snapshot.portions()) {
    const wanted = [...portion].filter(
      ([path, { mode }]) => mode === 'link' || namesLocalDependencies(path),
    );
    await forEachLimited(wanted, async ([path, { hash, mode }]) => {
      const file = join(root, path);
      // Reading the disk spares a git process. Bytes that are lost are reported by the filler.
      const fromDisk = (): Promise<string | undefined> =>
        mode === 'link' ? readlink(file).catch(() => undefined) : readText(file);
      const present = onDisk.get(path)?.hash === hash ? await fromDisk() : undefined;
      const text = present ?? (await contents.load(hash).then(decodeNames, () => undefined));
      if (text === undefined) return;
      if (mode === 'link') found.links.set(path, text);
      else found.manifests.push({ file, text });
    });
  }
  return found;
}
