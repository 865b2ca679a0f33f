import { readCargoWorkspace } from './cargo';
import { readGoPackages } from './go';
import type { MonorepoReader } from './monorepo';
import { readNodeWorkspaces } from './node';
import { readNxProjects } from './nx';

export { type Affected, findAffected } from './affected';
export type { Monorepo } from './monorepo';

const READERS = [readCargoWorkspace, readGoPackages, readNxProjects, readNodeWorkspaces];

/** The packages that the test command covers, with their graph. `undefined` outside a monorepo. */
export const readMonorepo: MonorepoReader = async (request) => {
  for (const read of READERS) {
    const monorepo = await read(request);
    if (monorepo) return monorepo;
  }
  return undefined;
};
