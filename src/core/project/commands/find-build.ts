import { readMakefile } from './makefile';
import { readManifest, workspacePackages } from './manifest';
import { type PackageManager, packageManagerOf } from './package-manager';
import { expandCommand, type Stage } from './stages';

/** Task runners would replay a cached log and cached files, in place of a run. */
export const NO_TASK_CACHE = { TURBO_FORCE: 'true', NX_SKIP_NX_CACHE: 'true', NX_DAEMON: 'false' };

const BUILD_NAMES = ['build', 'compile'];
const BUILD_FILE = /(^|\/)package\.json$|^(GNUm|M|m)akefile$/;
const IN_EVERY_PACKAGE: Record<PackageManager, string> = {
  npm: 'npm run build --workspaces --if-present',
  pnpm: 'pnpm -r run build',
  yarn: 'npm run build --workspaces --if-present',
};

export function isBuildFile(path: string): boolean {
  return BUILD_FILE.test(path);
}

export function mentionsBuild(text: string): boolean {
  return BUILD_NAMES.some((name) => text.includes(name));
}

/** The project's own build. `undefined` too where the test command runs all of it anyway. */
export async function findBuildCommand(
  root: string,
  testCommand: string,
): Promise<string | undefined> {
  const command = await ownBuildOf(root);
  if (command === undefined) return undefined;
  const build = await expandCommand(root, command);
  const tests = await expandCommand(root, testCommand);
  const ofTests = new Set(tests.stages.map(stageKey));
  return build.stages.every((stage) => ofTests.has(stageKey(stage))) ? undefined : command;
}

/** Also where the test command runs it. */
export async function ownBuildOf(root: string): Promise<string | undefined> {
  const manifest = await readManifest(root, '');
  const script = BUILD_NAMES.find((name) => manifest?.scripts[name]);
  if (script) return `${await packageManagerOf(root)} run ${script}`;

  const packages = (await workspacePackages(root)) ?? [];
  if (packages.some((each) => each.manifest.scripts.build)) {
    return IN_EVERY_PACKAGE[await packageManagerOf(root)];
  }

  const makefile = await readMakefile(root, '');
  const target = BUILD_NAMES.find((name) => makefile?.rules.has(name));
  return target && `make ${target}`;
}

function stageKey({ folder, program, args }: Stage): string {
  return JSON.stringify([folder, program, args]);
}
