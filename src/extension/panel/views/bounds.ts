import type { FilePatch } from '../../../core/domain/files';
import { headAndTail } from '../../../core/util/wording';
import type { PatchView, Sample } from '../../../protocol';

const PATCH_FILES = 20;
/** Shared by the files of one change. Drawing more at once would cost the page a long frame. */
const PATCH_LINES = 400;
const PATCH_CHARACTERS = 40_000;

export function sample<Item, View>(
  items: readonly Item[],
  limit: number,
  view: (item: Item) => View,
): Sample<View> {
  return { items: items.slice(0, limit).map(view), total: items.length };
}

export function clip(text: string, limit = 6000): string {
  return headAndTail(text, limit);
}

export function patchViews(patches: FilePatch[]): Sample<PatchView> {
  const shownFiles = Math.min(patches.length, PATCH_FILES);
  return sample(patches, PATCH_FILES, ({ path, patch }) => {
    const start = patch
      .slice(0, PATCH_CHARACTERS / shownFiles)
      .split('\n', PATCH_LINES / shownFiles)
      .join('\n');
    return { path, patch: start, cut: start.length < patch.replace(/\n$/, '').length };
  });
}
