import { findProgram } from '../../process';
import { findAsync } from '../folders';
import { isFile, readText } from '../project-files';
import { readMakefile } from './makefile';
import { type Manifest, readManifest, workspaceFolders } from './manifest';

export interface FoundCommand {
  command: string;
  /** The file that told us, relative to the root. */
  foundIn: string;
}

/** Knows the test command that a project of its kind implies. */
export interface CommandFinder {
  findCommand?(root: string): Promise<FoundCommand | undefined>;
}

const LOCKFILES: Record<string, string> = {
  'package-lock.json': 'npm',
  'pnpm-lock.yaml': 'pnpm',
  'pnpm-workspace.yaml': 'pnpm',
  'yarn.lock': 'yarn',
};
const IN_EVERY_PACKAGE: Record<string, string> = {
  npm: 'npm test --workspaces --if-present',
  pnpm: 'pnpm -r test',
};
/** For a project that has a runner and no script for it. */
const BY_DEPENDENCY: Record<string, string> = {
  vitest: 'vitest run',
  jest: 'jest',
  mocha: 'mocha',
  ava: 'ava',
  tap: 'tap',
};
/** A script that runs nothing, such as the one that `npm init` writes. */
const PLACEHOLDER = /^\s*(echo\b[^&|;]*)?(&&|;)?\s*(exit \d+|true|false|:)?\s*$/;
const TEST_SCRIPT_KEY = /"test"\s*:/;
const PINNED_MANAGER = /^(npm|pnpm|yarn)@/;
const OTHER_TEST_SCRIPTS = ['test:unit', 'tests', 'test:ci', 'unit'];

export async function findCommand(
  root: string,
  finders: readonly CommandFinder[],
): Promise<FoundCommand | undefined> {
  const manifest = await readManifest(root, '');
  const script = manifest ? await scriptCommand(root, manifest) : await unreadableScript(root);
  if (script) return { command: script, foundIn: 'package.json' };

  const makefile = await readMakefile(root, '');
  const target = ['test', 'tests'].find((name) => makefile?.rules.has(name));
  if (makefile && target) return { command: `make ${target}`, foundIn: makefile.path };

  for (const finder of finders) {
    const found = await finder.findCommand?.(root);
    if (found) return found;
  }

  const dependencies = manifest?.devDependencies ?? {};
  const runner = Object.keys(BY_DEPENDENCY).find((name) => Object.hasOwn(dependencies, name));
  if (runner === undefined) return undefined;
  return { command: `npx ${BY_DEPENDENCY[runner]}`, foundIn: 'package.json' };
}

/** A manifest that does not parse is a fault for npm to name, not a project without tests. */
async function unreadableScript(root: string): Promise<string | undefined> {
  const text = (await readText(root, 'package.json')) ?? '';
  return TEST_SCRIPT_KEY.test(text) ? 'npm test' : undefined;
}

async function scriptCommand(root: string, manifest: Manifest): Promise<string | undefined> {
  const manager = await packageManagerOf(root, manifest);
  if (hasScript(manifest, 'test')) return `${manager} test`;
  const other = OTHER_TEST_SCRIPTS.find((name) => hasScript(manifest, name));
  if (other) return `${manager} run ${other}`;

  const folders = await workspaceFolders(root, '');
  const packages = await Promise.all(folders.map((folder) => readManifest(root, folder)));
  if (!packages.some((each) => each && hasScript(each, 'test'))) return undefined;
  return IN_EVERY_PACKAGE[manager] ?? IN_EVERY_PACKAGE.npm;
}

async function packageManagerOf(root: string, manifest: Manifest): Promise<string> {
  const pinned = PINNED_MANAGER.exec(manifest.packageManager)?.[1];
  const lockfile = await findAsync(Object.keys(LOCKFILES), (name) => isFile(root, name));
  const preferred = pinned ?? LOCKFILES[lockfile ?? ''] ?? 'npm';
  // npm runs any project's scripts, once something has installed its packages.
  if (preferred === 'npm' || !(await findProgram(preferred))) return 'npm';
  return preferred;
}

function hasScript({ scripts }: Manifest, name: string): boolean {
  const opening = (scripts[name] ?? '').slice(0, 1000);
  return !PLACEHOLDER.test(opening.replace(/\s+/g, ' '));
}
