import { createHash } from 'node:crypto';
import { realpath, stat } from 'node:fs/promises';
import type { Environment } from '../domain/tests';
import { findProgram } from '../process';
import { nodeDependenciesIn, nodeInstalls } from './installs/node';
import { pythonInstalls } from './installs/python';
import { isFile } from './project-files';
import { requirementsIn } from './python/requirements';

/** Go, Cargo and Maven fetch what the manifest of each copy names, so only their toolchains are outside the snapshot. */
const TOOLCHAINS = {
  'package.json': 'node',
  'go.mod': 'go',
  'Cargo.toml': 'cargo',
  'pom.xml': 'java',
};

/** Reads folders only, and starts no interpreter. */
export async function readEnvironment(root: string): Promise<Environment> {
  const [node, python, toolchains] = await Promise.all([
    nodeInstalls(root),
    pythonInstalls(root),
    Promise.all(
      Object.entries(TOOLCHAINS).map(async ([manifest, program]) =>
        (await isFile(root, manifest)) ? toolchainMark(program) : '',
      ),
    ),
  ]);
  const key = createHash('sha256')
    .update(JSON.stringify([node.marks, python.marks, toolchains]))
    .digest('hex')
    .slice(0, 32);
  return { key, versions: { ...python.versions, ...node.versions } };
}

async function toolchainMark(name: string): Promise<string> {
  const program = await findProgram(name);
  if (program === undefined) return '';
  return Promise.all([realpath(program), stat(program)]).then(
    ([path, { size, mtimeMs }]) => `${path} ${size} ${mtimeMs}`,
    () => '',
  );
}

/** Run-time dependencies that both versions of a manifest have, at different versions, where a scratch copy shares the installs. */
export function bumpedDependencies(
  path: string,
  before: string | null,
  after: string | null,
): string[] {
  const [was, is] = [dependenciesIn(path, before), dependenciesIn(path, after)];
  return [...is]
    .filter(([name, version]) => was.has(name) && was.get(name) !== version)
    .map(([name]) => name)
    .sort();
}

function dependenciesIn(path: string, text: string | null): Map<string, string> {
  const clean = (text ?? '').replace(/^\uFEFF/, '');
  if (/(^|\/)package\.json$/.test(path)) return nodeDependenciesIn(clean);
  const requirements = requirementsIn(path, clean, 'runtime');
  requirements.delete('python');
  return requirements;
}
