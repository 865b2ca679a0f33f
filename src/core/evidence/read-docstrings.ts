// A docstring is code where another file of the source reads it, as a usage text or a setting.
import { posix } from 'node:path';
import type { FileChange } from '../domain/files';
import { isTestPath } from '../project';
import { languageOf, parseSource } from '../syntax';
import { bodiesByOwner, ownersRead } from '../syntax/python-docstrings';
import type { Workspace } from '../workspace';
import { mentionsOfEach } from './mentions';
import { textOf } from './texts';

/** These show a docstring to people, which is what it is for. */
const PUBLISHING = /(^|\/)(docs?\/|setup\.py$)/;

/** By the path of each of these files, one that reads a docstring of it that changed. */
export async function findDocstringReaders(
  workspace: Workspace,
  changes: FileChange[],
): Promise<Map<string, string>> {
  const readers = new Map<string, string>();
  const modules = changes.filter(({ path }) => languageOf(path) === 'python');
  if (modules.length === 0) return readers;

  const [mentions = []] = await mentionsOfEach(workspace, [String.raw`\.__doc__|getdoc\(`]);
  const reads: { path: string; owners: string[] }[] = [];
  for (const { path, text } of mentions) {
    if (languageOf(path) !== 'python' || isTestPath(path) || PUBLISHING.test(path)) continue;
    const parsed = await parseSource(path, text);
    if (parsed.status === 'parsed') reads.push({ path, owners: ownersRead(parsed.root) });
  }
  for (const change of reads.length > 0 ? modules : []) {
    const changed = await changedOwners(workspace, change);
    const reader = reads.find(({ owners }) => owners.some((owner) => changed.includes(owner)));
    if (reader) readers.set(change.path, reader.path);
  }
  return readers;
}

/** The names of the module, classes and functions whose docstrings differ. */
async function changedOwners(workspace: Workspace, change: FileChange): Promise<string[]> {
  const [before, after] = await Promise.all(
    [change.before, change.after].map(async (version) => {
      const parsed = await parseSource(change.path, (await textOf(workspace, version)) ?? '');
      return parsed.status === 'parsed' ? bodiesByOwner(parsed.root) : undefined;
    }),
  );
  const { name, dir } = posix.parse(change.path);
  const module = name === '__init__' ? posix.basename(dir) : name;
  return [...(before ?? []), ...(after ?? [])]
    .filter(([key]) => before?.get(key)?.docstring?.text !== after?.get(key)?.docstring?.text)
    .map(([, body]) => body.name ?? module);
}
