// A new target folder starts with the dependencies that another has built. Nothing of the project's
// own packages is taken, so Cargo has to build those from the source at hand.
import { constants } from 'node:fs';
import { cp } from 'node:fs/promises';
import { join } from 'node:path';
import * as z from 'zod';
import { ancestorsOf, findAsync, isFile, namesIn, parseToml, readText } from '../../project';
import { forEachLimited } from '../../util/concurrency';

const lockSchema = z.object({
  package: z.array(z.object({ name: z.string(), source: z.string().optional() })),
});
const FINGERPRINTS = '.fingerprint';
/** Cargo rebuilds what has no fingerprint, so with those last a copy may stop at any point. */
const FOLDERS_IN_ORDER = ['deps', 'build', FINGERPRINTS];
/** Cargo names all that belongs to one build of a package with the same hash. */
const HASHED_NAME = /^(?<name>.+)-(?<hash>[0-9a-f]{16})(\.|$)/;
/** Never a hard link: Cargo rewrites files in place. It also goes by their times. */
const AS_CLONE = { recursive: true, preserveTimestamps: true, mode: constants.COPYFILE_FICLONE };

interface Folders {
  /** The project, in or below the folder of its Cargo.lock. */
  root: string;
  /** The folder of one profile, such as target/debug. */
  to: string;
  /** The same in other target folders. The first that holds a build is used. */
  from: string[];
}

export async function reuseDependencyBuilds({ root, to, from }: Folders): Promise<void> {
  if (await hasBuilds(to)) return;
  const donor = await findAsync(from, hasBuilds);
  if (donor === undefined) return;

  const dependencies = await fetchedPackages(root);
  const hashes = new Set<string>();
  for (const entry of await namesIn(donor, FINGERPRINTS)) {
    const { name = '', hash = '' } = HASHED_NAME.exec(entry)?.groups ?? {};
    if (dependencies.has(name)) hashes.add(hash);
  }
  const isWanted = (entry: string): boolean =>
    hashes.has(HASHED_NAME.exec(entry)?.groups?.hash ?? '');
  try {
    for (const folder of FOLDERS_IN_ORDER) {
      const entries = (await namesIn(donor, folder)).filter(isWanted);
      await forEachLimited(entries, (entry) =>
        cp(join(donor, folder, entry), join(to, folder, entry), AS_CLONE),
      );
    }
  } catch {
    // Cargo builds what is missing.
  }
}

async function hasBuilds(profileFolder: string): Promise<boolean> {
  return (await namesIn(profileFolder, FINGERPRINTS)).length > 0;
}

/** From a registry or from git. A name that a package of the project has too is left out. */
async function fetchedPackages(root: string): Promise<Set<string>> {
  const candidates = ancestorsOf(root).map((folder) => join(folder, 'Cargo.lock'));
  const lockfile = await findAsync(candidates, isFile);
  const text = lockfile === undefined ? undefined : await readText(lockfile);
  const packages = lockSchema.safeParse(parseToml(text ?? '')).data?.package ?? [];
  const names = new Set(packages.map(({ name }) => name));
  for (const { name, source } of packages) {
    if (source === undefined) names.delete(name);
  }
  return names;
}
