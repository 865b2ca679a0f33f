import { dirname, join } from 'node:path';
import { forEachLimited } from '../../util/concurrency';
import { entriesOf, statsOf } from '../disk/files';
import { childOf } from '../disk/names';
import type { Repository } from '../git/repository';
import type { Collector } from './collector';
import { SMALL_FILE_BYTES } from './ignored-inputs';
import { isBuildFolder, isCacheOrLog } from './kinds';

/**
 * A workspace inside a larger repository leans on what is above it: shared configuration, hoisted
 * packages, sibling projects. Small files are copied and folders are linked.
 */
export async function collectParents(
  collector: Collector,
  repository: Repository | undefined,
): Promise<void> {
  const { layout } = collector;
  for (
    let child = layout.root;
    child !== layout.top && child !== dirname(child);
    child = dirname(child)
  ) {
    const folder = dirname(child);
    const entries = await entriesOf(folder);
    const input = entries
      .map(({ name }) => name)
      .filter(isBuildFolder)
      .join('\0');
    const ignored = new Set(
      input
        ? await repository?.list(['check-ignore', '-z', '--stdin'], {
            input,
            cwd: folder,
            alsoFine: [1, 128],
          })
        : [],
    );
    await forEachLimited(entries, async ({ name, kind }) => {
      const source = join(folder, name);
      const place = childOf(layout.placeOf(folder) ?? layout.topPlace, name);
      if (source === child || isCacheOrLog(name) || (ignored.has(name) && isBuildFolder(name))) {
        return;
      }
      if (name === 'node_modules') await collector.addNodeModules(source, place);
      else if (kind !== 'file' || ((await statsOf(source))?.size ?? 0) <= SMALL_FILE_BYTES) {
        await collector.add(source, place, kind);
      }
    });
  }
  await collectOuterPackages(collector);
}

/** Node also looks for packages in the folders above a repository. */
async function collectOuterPackages(collector: Collector): Promise<void> {
  for (let folder = collector.layout.top; folder !== dirname(folder); folder = dirname(folder)) {
    const source = join(dirname(folder), 'node_modules');
    if (collector.layout.topPlace !== 'node_modules' && (await statsOf(source))) {
      return collector.addNodeModules(source, 'node_modules');
    }
  }
}
