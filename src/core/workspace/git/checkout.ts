import { join } from 'node:path';
import type { SimpleGit } from 'simple-git';
import { messageOf, UsageError } from '../../domain/errors';
import type { FileChange, FileVersion } from '../../domain/files';
import { forEachLimited } from '../../util/concurrency';
import { digestOf, inspect, statsOf } from '../disk/files';
import { onDisk } from '../disk/names';
import type { ObjectStore } from '../store/objects';
import { conversionsOnCheckout } from './conversions';
import { quotedForGit, type Repository } from './repository';

const PROCESSES_AT_ONCE = 4;
/**
 * simple-git rejects variables that name a program or a configuration, and these commands need none
 * of them.
 */
const PASSED_VARIABLES =
  /^(?!GIT_|SSH_ASKPASS$|EDITOR$|VISUAL$|PAGER$|PREFIX$)|^GIT_(OPTIONAL_LOCKS|NO_\w+|CONFIG_\w+|\w*OBJECT_DIRECTOR\w+)$/i;

/** A file that differs from the revision's blob. `name` is relative to the repository's folder. */
interface Candidate {
  path: string;
  name: string;
  blob: FileVersion;
  present: FileVersion | null;
}

/**
 * The scan reads long listings as streams, which simple-git cannot. It serves here, where answers
 * are short, and loads on first use.
 */
async function clientFor(repository: Repository): Promise<SimpleGit> {
  const { simpleGit } = await import('simple-git');
  return simpleGit({
    baseDir: repository.folder,
    maxConcurrentProcesses: PROCESSES_AT_ONCE,
    config: repository.settings({ withFilters: true }),
    // Our settings turn these features off, and the user's own configuration has to reach git.
    unsafe: {
      allowUnsafeFsMonitor: true,
      allowUnsafeFilter: true,
      allowUnsafeProtocolOverride: true,
      allowUnsafeConfigPaths: true,
      allowUnsafeConfigEnvCount: true,
    },
  }).env(
    Object.fromEntries(
      Object.entries(repository.env).filter(([name]) => PASSED_VARIABLES.test(name)),
    ),
  );
}

export async function commitOf(repository: Repository, revision: string): Promise<string> {
  const git = await clientFor(repository);
  try {
    // In two steps, because a suffix would become part of a search such as ":/text".
    const object = await git.revparse(['--verify', '--end-of-options', revision]);
    return await git.revparse(['--verify', `${object}^{commit}`]);
  } catch (error) {
    const hint =
      revision === 'HEAD'
        ? 'Make a first commit.'
        : 'Check its name, or fetch it if the clone is shallow.';
    throw new UsageError(
      `The repository in ${repository.top} has no commit ${revision} (${messageOf(error).trim()}). ${hint}`,
    );
  }
}

/**
 * For each change from a blob to a present file: the version that a checkout gives, or the present
 * one if git sees no change.
 */
export async function checkedOutVersions(
  repository: Repository,
  base: string,
  changes: FileChange[],
  objects: ObjectStore,
): Promise<Map<string, FileVersion>> {
  const candidates = changes.flatMap(({ path, before: blob, after: present }) =>
    blob ? { path, name: path.slice(base.length), blob, present } : [],
  );
  const [git, conversions, asGitWouldAdd] = await Promise.all([
    clientFor(repository),
    conversionsOnCheckout(
      repository,
      candidates.map(({ name }) => name),
    ),
    hashesOnceAdded(
      repository,
      candidates.filter(({ present }) => present && present.mode !== 'link'),
    ),
  ]);
  const versions = new Map<string, FileVersion>();
  await forEachLimited(
    candidates.entries(),
    async ([index, candidate]) => {
      const { path, name, blob, present } = candidate;
      const conversion = blob.mode === 'link' ? 'none' : conversions[index];
      const hashOfCheckout = async (): Promise<string> => {
        if (present && [present.hash, asGitWouldAdd.get(name)].includes(blob.hash)) {
          return present.hash;
        }
        if (conversion === 'none' && repository.usesSha1) return blob.hash;
        const how =
          conversion === 'other' ? ['--filters', `--path=${repository.prefix}${name}`] : ['blob'];
        const bytes = (await git.binaryCatFile([...how, blob.hash])) as Buffer;
        if (conversion !== 'lfs') return objects.put(bytes);
        return (await lfsContent(repository, candidate, bytes, objects)) ?? objects.put(bytes);
      };
      versions.set(path, {
        hash: await hashOfCheckout(),
        mode: modeOfCheckout(repository, candidate),
      });
    },
    PROCESSES_AT_ONCE,
  );
  return versions;
}

/**
 * Where git is told to overlook the executable bit, or to write links as files, such a difference
 * is no change.
 */
function modeOfCheckout(repository: Repository, { blob, present }: Candidate): FileVersion['mode'] {
  if (blob.mode === 'link') return repository.isOff('core.symlinks', 'true') ? 'file' : 'link';
  return present && present.mode !== 'link' && repository.isOff('core.filemode', 'true')
    ? present.mode
    : blob.mode;
}

/**
 * The blobs that `git add` would make, by name; nothing is written. A file that git cannot read
 * ends the list.
 */
async function hashesOnceAdded(
  repository: Repository,
  files: Candidate[],
): Promise<Map<string, string | undefined>> {
  const input = files.map(({ name }) => `${quotedForGit(repository.prefix + name)}\n`).join('');
  const call = { input, cwd: repository.top, alsoFine: [128], withFilters: true };
  const output = await repository.text(['hash-object', '--stdin-paths'], call);
  const hashes = output.split('\n');
  return new Map(files.map(({ name }, index) => [name, hashes[index]]));
}

/**
 * The hash of the file that an LFS pointer stands for, if it is on this machine. LFS itself would
 * download it and write to .git.
 */
async function lfsContent(
  repository: Repository,
  candidate: Candidate,
  pointer: Buffer,
  objects: ObjectStore,
): Promise<string | undefined> {
  const { name, present } = candidate;
  const oid = /^oid sha256:([0-9a-f]{64})$/m.exec(pointer.toString('latin1', 0, 1024))?.[1];
  if (!oid) return undefined;
  if (present) {
    const digest = await digestOf(onDisk(repository.folder, name), 'sha256').catch(() => undefined);
    if (digest === oid) return present.hash;
  }
  const file = join(repository.commonDir, 'lfs/objects', oid.slice(0, 2), oid.slice(2, 4), oid);
  const found = await inspect(file, await statsOf(file));
  return found?.bytes ? objects.put(found.bytes) : found?.version.hash;
}
