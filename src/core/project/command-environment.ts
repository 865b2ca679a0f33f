import { delimiter, join, relative } from 'node:path';
import { expandCommand } from './commands/stages';
import { namesIn } from './folders';
import { nodeModulesOf } from './installs/node';
import { programsFolder, virtualEnvironmentFor } from './python/virtual-environment';

/** That of a folder in which the test command works, or else the root's. */
export async function virtualEnvironmentOfTests(
  root: string,
  testCommand: string,
): Promise<string | undefined> {
  const { stages } = await expandCommand(root, testCommand);
  return virtualEnvironmentFor(root, stages, process.env);
}

/** The variables under which a command finds the project's own programs first, as its tests do. */
export async function projectVariables(
  root: string,
  testCommand: string,
  path = process.env.PATH ?? '',
): Promise<Record<string, string>> {
  const environment = await virtualEnvironmentOfTests(root, testCommand);
  const PATH = [...(await programFolders(root, environment)), path].join(delimiter);
  return environment ? { VIRTUAL_ENV: environment, PATH } : { PATH };
}

/**
 * The variables of a `--check` that runs in `folder`, the workspace or a copy of it. The project's
 * programs come last, so a name means what it does in the user's own shell, if it has a meaning there.
 */
export async function checkVariables(
  root: string,
  testCommand: string,
  folder = root,
): Promise<Record<string, string>> {
  const originals = await programFolders(root, await virtualEnvironmentOfTests(root, testCommand));
  const folders = await Promise.all(
    originals.map(async (original) => {
      const counterpart = join(folder, relative(root, original));
      return (await namesIn(counterpart)).length > 0 ? counterpart : original;
    }),
  );
  return { PATH: [process.env.PATH || [], folders].flat().join(delimiter) };
}

async function programFolders(root: string, environment: string | undefined): Promise<string[]> {
  const node = (await nodeModulesOf(root)).map((folder) => join(folder, '.bin'));
  return environment ? [programsFolder(environment), ...node] : node;
}
