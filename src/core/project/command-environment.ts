import { delimiter, join } from 'node:path';
import { expandCommand } from './commands/stages';
import { findVirtualEnvironment, programsFolder } from './python/virtual-environment';

/** That of a folder in which the test command works, or else the root's. */
export async function virtualEnvironmentOfTests(
  root: string,
  testCommand: string,
): Promise<string | undefined> {
  const { stages } = await expandCommand(root, testCommand);
  for (const folder of new Set([...stages.map((stage) => stage.folder), ''])) {
    const found = await findVirtualEnvironment(join(root, folder), process.env);
    if (found) return found;
  }
  return undefined;
}

/** The variables under which a command finds the project's own programs first, as its tests do. */
export async function projectVariables(
  root: string,
  testCommand: string,
  path = process.env.PATH ?? '',
): Promise<Record<string, string>> {
  const folders = [join(root, 'node_modules/.bin'), path];
  const environment = await virtualEnvironmentOfTests(root, testCommand);
  if (!environment) return { PATH: folders.join(delimiter) };
  return {
    VIRTUAL_ENV: environment,
    PATH: [programsFolder(environment), ...folders].join(delimiter),
  };
}
