import type { FilePatch } from '../../../core/domain/files';
import type { PatchView, Sample } from '../../../protocol';

const PATCH_FILES = 20;
/** Shared by the files of one change. Drawing more at once would cost the page a long frame. */
const PATCH_LINES = 400;
const PATCH_CHARACTERS = 40_000;

export function counted(count: number, noun: string): string {
  return `${count.toLocaleString('en')} ${noun}${count === 1 ? '' : 's'}`;
}

export function sample<Item, View>(items: readonly Item[], limit: number, view: (item: Item) => View): Sample<View> {
  return { items: items.slice(0, limit).map(view), total: items.length };
}

/** The head and the tail of a long text, saying how much lies between. */
export function clip(text: string, limit = 6000): string {
  if (text.length <= limit) return text;
  return `${text.slice(0, limit / 2)}\n… ${counted(text.length - limit, 'character')} not shown here …\n${text.slice(-limit / 2)}`;
}

export function oneLine(text: string, limit = 200): string {
  const line = text.slice(0, limit).replace(/\s+/g, ' ').trim();
  return text.length > limit ? `${line}…` : line;
}

export function patchViews(patches: FilePatch[]): Sample<PatchView> {
  const shares = Math.min(patches.length, PATCH_FILES);
  return sample(patches, PATCH_FILES, ({ path, patch }) => {
    const start = patch.slice(0, PATCH_CHARACTERS / shares).split('\n', PATCH_LINES / shares).join('\n');
    return { path, patch: start, cut: start.length < patch.replace(/\n$/, '').length };
  });
}
