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
/** `npm init` writes the first; people write the others. */
const PLACEHOLDER = /^\s*(echo\b[^&|;]*)?(&&|;)?\s*(exit \d+|true|false|:)?\s*$/;

export async function findCommand(
  root: string,
  runners: readonly CommandFinder[],
): Promise<FoundCommand | undefined> {
  const manifest = await readManifest(root, '');
  const fromScripts = manifest && (await scriptCommand(root, manifest));
  if (fromScripts) return { command: fromScripts, foundIn: 'package.json' };
  // A manifest that does not parse is a fault for npm to name, not a project without tests.
  if (!manifest && /"test"\s*:/.test((await readText(root, '', 'package.json')) ?? ''))
    return { command: 'npm test', foundIn: 'package.json' };

  const makefile = await readMakefile(root, '');
  const target = ['test', 'tests'].find((name) => makefile?.rules.has(name));
  if (makefile && target) return { command: `make ${target}`, foundIn: makefile.path };

  for (const runner of runners) {
    const found = await runner.findCommand?.(root);
    if (found) return found;
  }
  const declared = Object.keys(BY_DEPENDENCY).find((name) =>
    Object.hasOwn(manifest?.devDependencies ?? {}, name),
  );
  return declared === undefined
    ? undefined
    : { command: `npx ${BY_DEPENDENCY[declared]}`, foundIn: 'package.json' };
}

async function scriptCommand(root: string, manifest: Manifest): Promise<string | undefined> {
  const lockfile = await findAsync(Object.keys(LOCKFILES), (name) => isFile(root, name));
  const preferred =
    /^(npm|pnpm|yarn)@/.exec(manifest.packageManager)?.[1] ?? LOCKFILES[lockfile ?? ''] ?? 'npm';
  // npm runs any project's scripts, once something has installed its packages.
  const manager = preferred === 'npm' || (await findProgram(preferred)) ? preferred : 'npm';
  if (hasScript(manifest, 'test')) return `${manager} test`;
  const other = ['test:unit', 'tests', 'test:ci', 'unit'].find((name) => hasScript(manifest, name));
  if (other) return `${manager} run ${other}`;
  const packages = await Promise.all(
    (await workspaceFolders(root, '')).map((folder) => readManifest(root, folder)),
  );
  return packages.some((each) => each && hasScript(each, 'test'))
    ? (IN_EVERY_PACKAGE[manager] ?? IN_EVERY_PACKAGE.npm)
    : undefined;
}

function hasScript({ scripts }: Manifest, name: string): boolean {
  return !PLACEHOLDER.test((scripts[name] ?? '').slice(0, 1000).replace(/\s+/g, ' '));
}
