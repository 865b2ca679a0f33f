import { descend } from '../../util/concurrency';
import { entriesOf } from '../disk/files';
import { childOf } from '../disk/names';
import type { Area } from './area';
import { FOLDER_MARKS, IgnoreRules, isAlwaysIgnored } from './ignore-rules';

/** Lists a folder without git's help. */
export async function walkArea(
  root: string,
  base: string,
  checkCount: (count: number) => void,
): Promise<Area> {
  const ignored: string[] = [];
  const area: Area = { base, uncertain: new Set(), nested: [], ignored };
  const start = base.slice(0, -1);
  await descend(
    [{ folder: start, inherited: new IgnoreRules(root) }],
    async ({ folder, inherited }) => {
      const entries = await entriesOf(root, folder);
      const holds = (wanted: string): boolean => entries.some(({ name }) => name === wanted);
      if (folder !== start && FOLDER_MARKS.some(holds)) return [];
      if (folder !== start && holds('.git')) {
        area.nested.push(folder);
        return [];
      }
      const rules = holds('.gitignore') ? await inherited.enter(folder) : inherited;
      const subfolders: string[] = [];
      for (const { name, kind } of entries) {
        const path = childOf(folder, name);
        const isFolder = kind === 'folder';
        if (isAlwaysIgnored(name)) continue;
        if (rules.excludes(path, isFolder)) ignored.push(isFolder ? `${path}/` : path);
        else if (isFolder) subfolders.push(path);
        else area.uncertain.add(path);
      }
      checkCount(area.uncertain.size);
      return subfolders.map((path) => ({ folder: path, inherited: rules }));
    },
  );
  return area;
}
