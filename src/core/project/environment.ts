import { createHash } from 'node:crypto';
import { realpath, stat } from 'node:fs/promises';
import { basename, dirname } from 'node:path';
import type { Environment } from '../domain/tests';
import { findProgram } from '../process';
import { pathWithin } from '../util/paths';
import { holdsOwnFiles } from './folders';
import { markOfFiles } from './installs/files-mark';
import { localDependencies } from './installs/local-dependencies';
import { nodeInstalls } from './installs/node';
import { nestedPythonMarks, pythonInstalls } from './installs/python';
import { isFile, readText } from './project-files';

/**
 * Go, Cargo and Maven fetch what the manifest of each copy names, so only their toolchains are
 * outside the snapshot.
 */
const TOOLCHAINS = {
  'package.json': 'node',
  'go.mod': 'go',
  'Cargo.toml': 'cargo',
  'pom.xml': 'java',
};

const PYTHON_MANIFEST = /(pyproject\.toml|\.(txt|cfg|ini))$/;
const OUTPUT_FOLDERS = ['dist', 'build', 'coverage'];

/** Absolute paths. */
interface ProjectFiles {
  manifests?: string[];
  /** Only those that are ignored. Others are part of the snapshot. */
  vendorFolders?: string[];
}

/** Reads folders only, and starts no interpreter. */
export async function readEnvironment(
  root: string,
  { manifests = [], vendorFolders = [] }: ProjectFiles = {},
): Promise<Environment> {
  const packages = manifests.filter((file) => basename(file) === 'package.json').map(dirname);
  const pythonProjects = manifests.filter((file) => PYTHON_MANIFEST.test(file)).map(dirname);
  const [node, python, nestedPython, toolchains, vendored, local] = await Promise.all([
    nodeInstalls(root, packages),
    pythonInstalls(root),
    nestedPythonMarks(root, [...new Set(pythonProjects)]),
    toolchainMarks(root),
    Promise.all(vendorFolders.map((folder) => markOfFiles(folder, { installedAtMs: 0 }))),
    localDependencyMarks(root, manifests),
  ]);
  const pythonMarks = [...python.marks, ...nestedPython];
  const marks = JSON.stringify([node.marks, pythonMarks, toolchains, vendored, local]);
  const key = createHash('sha256').update(marks).digest('hex').slice(0, 32);
  return { key, versions: { ...python.versions, ...node.versions } };
}

/** The source of the folders outside the workspace that it depends on by their path. */
async function localDependencyMarks(root: string, files: string[]): Promise<string[]> {
  const manifests = await Promise.all(
    files.map(async (file) => ({ file, text: (await readText(file)) ?? '' })),
  );
  const folders = await localDependencies(root, manifests);
  const enters = (name: string): boolean => holdsOwnFiles(name) && !OUTPUT_FOLDERS.includes(name);
  const marks = folders
    .filter((folder) => pathWithin(folder, root) === undefined)
    .map((folder) => markOfFiles(folder, { installedAtMs: 0, enters }));
  return Promise.all(marks);
}

export function toolchainMarks(root: string): Promise<string[]> {
  const marks = Object.entries(TOOLCHAINS).map(async ([manifest, program]) =>
    (await isFile(root, manifest)) ? toolchainMark(program) : '',
  );
  return Promise.all(marks);
}

async function toolchainMark(name: string): Promise<string> {
  const program = await findProgram(name);
  if (program === undefined) return '';
  try {
    const { size, mtimeMs } = await stat(program);
    return `${await realpath(program)} ${size} ${mtimeMs}`;
  } catch {
    return '';
  }
}
