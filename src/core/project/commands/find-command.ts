import { relative, sep } from 'node:path';
import { findProgram, quoteArgument } from '../../process';
import { isFile, readText } from '../project-files';
import type { Invocation } from './invocation';
import { PYTHON_MANAGERS } from './launchers';
import { readMakefile } from './makefile';
import { type Manifest, readManifest, workspaceFolders } from './manifest';
import { monorepoAround, packageManagerOf } from './package-manager';
import { expandCommand, type Stage } from './stages';

export interface FoundCommand {
  command: string;
  /** The file that told us, relative to the root. */
  foundIn: string;
}

/** Knows the test command that a project of its kind implies. */
export interface CommandFinder {
  findCommand?(root: string): Promise<FoundCommand | undefined>;
  recognises(invocation: Invocation): boolean;
}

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
const OTHER_TEST_SCRIPTS = ['test:unit', 'tests', 'test:ci', 'unit'];
/** Given a folder, these run the tests below it, with the configuration of the root. */
const TAKE_A_FOLDER = ['vitest', 'jest'];

export async function findCommand(
  root: string,
  finders: readonly CommandFinder[],
): Promise<FoundCommand | undefined> {
  const manifest = await readManifest(root, '');
  const script = manifest ? await scriptCommand(root, manifest) : await unreadableScript(root);
  if (script) return { command: script, foundIn: 'package.json' };

  const makefile = await readMakefile(root, '');
  const target = ['test', 'tests'].find((name) => makefile?.rules.has(name));
  if (makefile && target) {
    const command = `make ${target}`;
    const direct = await withoutMissingLauncher(root, command, finders);
    return direct ?? { command, foundIn: makefile.path };
  }

  for (const finder of finders) {
    const found = await finder.findCommand?.(root);
    if (found) return found;
  }

  const ofRunner = runnerCommand(manifest);
  if (ofRunner) return { command: ofRunner, foundIn: 'package.json' };
  if (await isFile(root, 'nx.json')) {
    return { command: 'npx nx run-many -t test', foundIn: 'nx.json' };
  }
  return commandOfMonorepo(root);
}

/** The runner's own command, where all that a recipe does is to start it through a missing `uv` or the like. */
async function withoutMissingLauncher(
  root: string,
  command: string,
  finders: readonly CommandFinder[],
): Promise<FoundCommand | undefined> {
  const { stages } = await expandCommand(root, command);
  const [first] = stages;
  const launcher = first?.words[0]?.text ?? '';
  if (!PYTHON_MANAGERS.includes(launcher) || (await findProgram(launcher))) return undefined;
  const runner = finders.find((finder) => stages.every((stage) => finder.recognises(stage)));
  return runner?.findCommand?.(root);
}

/** A manifest that does not parse is a fault for npm to name, not a project without tests. */
async function unreadableScript(root: string): Promise<string | undefined> {
  const text = (await readText(root, 'package.json')) ?? '';
  return TEST_SCRIPT_KEY.test(text) ? 'npm test' : undefined;
}

async function scriptCommand(root: string, manifest: Manifest): Promise<string | undefined> {
  const manager = await packageManagerOf(root);
  if (hasScript(manifest, 'test')) return `${manager} test`;
  const other = OTHER_TEST_SCRIPTS.find((name) => hasScript(manifest, name));
  if (other) return `${manager} run ${other}`;

  const folders = await workspaceFolders(root, '');
  const packages = await Promise.all(folders.map((folder) => readManifest(root, folder)));
  if (!packages.some((each) => each && hasScript(each, 'test'))) return undefined;
  return IN_EVERY_PACKAGE[manager] ?? IN_EVERY_PACKAGE.npm;
}

function runnerCommand(manifest: Manifest | undefined): string | undefined {
  const dependencies = manifest?.devDependencies ?? {};
  const runner = Object.keys(BY_DEPENDENCY).find((name) => Object.hasOwn(dependencies, name));
  return runner && `npx ${BY_DEPENDENCY[runner]}`;
}

/** For a package that leaves its tests to the root of its monorepo. */
async function commandOfMonorepo(root: string): Promise<FoundCommand | undefined> {
  const top = await monorepoAround(root);
  if (top === undefined) return undefined;
  const wayUp = relative(root, top).replaceAll(sep, '/');
  const wayDown = relative(top, root).replaceAll(sep, '/');
  const foundIn = `${wayUp}/package.json`;

  const { stages } = await expandCommand(top, 'npm test');
  const last = stages.at(-1);
  if (last && takesFolder(last)) {
    return { command: `npm --prefix ${wayUp} test -- ${quoteArgument(`${wayDown}/`)}`, foundIn };
  }
  const usesNodeTest = last?.program === 'node' && last.args.includes('--test');
  const command = usesNodeTest ? 'node --test' : runnerCommand(await readManifest(top, ''));
  return command ? { command, foundIn } : undefined;
}

/** A path among its arguments would add to the folder's tests. */
function takesFolder({ program, args, folder, scriptName }: Stage): boolean {
  const isRootScript = folder === '' && scriptName === 'test';
  const hasOnlyOptions = args.every((word) => word === 'run' || word.startsWith('-'));
  return isRootScript && TAKE_A_FOLDER.includes(program) && hasOnlyOptions;
}

function hasScript({ scripts }: Manifest, name: string): boolean {
  const opening = (scripts[name] ?? '').slice(0, 1000);
  return !PLACEHOLDER.test(opening.replace(/\s+/g, ' '));
}
