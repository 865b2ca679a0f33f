// Runs of format 1 keyed their evidence by a coarser reading of what is installed. It must not change.
import { createHash } from 'node:crypto';
import { readlink, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { toolchainMarks } from './environment';
import { ancestorsOf, namesIn } from './folders';
import { INSTALL_RECORDS } from './installs/node';
import { pythonPackageNames } from './installs/python';
import { readText } from './project-files';

export async function format1EnvironmentKey(root: string): Promise<string> {
  const folders = ancestorsOf(root).map((folder) => join(folder, 'node_modules'));
  const [node, python, toolchains] = await Promise.all([
    Promise.all(folders.map(nodeMarks)),
    pythonPackageNames(root),
    toolchainMarks(root),
  ]);
  const marks = JSON.stringify([node.flat(), python, toolchains]);
  return createHash('sha256').update(marks).digest('hex').slice(0, 32);
}

async function nodeMarks(folder: string): Promise<string[]> {
  const entries = (await namesIn(folder)).filter((name) => !name.startsWith('.'));
  const packages = await Promise.all(entries.map((name) => packagesAt(folder, name)));
  const marks = await Promise.all([
    ...INSTALL_RECORDS.map(async (name) => (await readText(folder, name)) ?? ''),
    ...packages.flat().map(async (name) => `${name} ${await packageMark(join(folder, name))}`),
  ]);
  return marks.filter((mark) => mark !== '');
}

async function packagesAt(folder: string, name: string): Promise<string[]> {
  if (!name.startsWith('@')) return [name];
  return (await namesIn(folder, name)).map((inner) => `${name}/${inner}`);
}

async function packageMark(folder: string): Promise<string> {
  const target = await readlink(folder).catch(() => undefined);
  if (target !== undefined) return target;
  const manifest = await stat(join(folder, 'package.json')).catch(() => undefined);
  return `${manifest?.size} ${manifest?.mtimeMs}`;
}
