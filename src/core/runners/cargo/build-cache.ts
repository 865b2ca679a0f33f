// Keeps Cargo from running a binary that was built from other source.
import { mkdir, stat, utimes, writeFile } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { ancestorsOf, filesBelow, holdsOwnFiles, namesIn } from '../../project';
import { forEachLimited } from '../../util/concurrency';
import type { RunnerRequest } from '../runner';
import { reuseDependencyBuilds } from './dependency-builds';

const OWN_FOLDERS = { workspace: 'cargo-workspace', copy: 'cargo-copy' };
const RELEASE_OPTIONS = ['--release', '-r'];

/**
 * A copy never shares the workspace's folder, where Cargo would take one's binary for the other's.
 * Its own lasts, so dependencies are built once. A workspace that has not been built gets one too,
 * unless a script may expect ./target.
 */
export async function targetFolder(request: RunnerRequest): Promise<string | undefined> {
  const { root, workspaceRoot, env, invocations } = request;
  if (root !== workspaceRoot) return cacheOf(request);

  const isBehindScript = invocations.length === 0 || invocations.some(({ direct }) => !direct);
  if (isBehindScript || env.CARGO_TARGET_DIR) return undefined;
  const names = await namesIn(root);
  const mayHaveOwnFolder = names.includes('target') || names.includes('.cargo');
  return names.includes('Cargo.toml') && !mayHaveOwnFolder ? cacheOf(request) : undefined;
}

/** Spares a target folder of ours its first build of the dependencies. */
export function seedTargetFolder(request: RunnerRequest, target: string): Promise<void> {
  const { workspaceRoot, cacheDir, env, invocations } = request;
  const isRelease = invocations.some(({ args }) =>
    args.some((arg) => RELEASE_OPTIONS.includes(arg)),
  );
  const profile = isRelease ? 'release' : 'debug';
  const usersFolders = env.CARGO_TARGET_DIR
    ? [resolve(workspaceRoot, env.CARGO_TARGET_DIR)]
    : ancestorsOf(workspaceRoot).map((folder) => join(folder, 'target'));
  const ownFolders = Object.values(OWN_FOLDERS).map((name) => join(cacheDir, name));
  return reuseDependencyBuilds({
    root: workspaceRoot,
    to: join(target, profile),
    from: [...ownFolders, ...usersFolders].map((folder) => join(folder, profile)),
  });
}

/** Cargo rebuilds only for a newer mtime, and `mv` or `cp -p` brings new text with an old one. */
export async function freshenBackdated(request: RunnerRequest): Promise<void> {
  const { root, cacheDir } = request;
  const stamp = `${cacheOf(request)}.built`;
  const lastBuild = (await stat(stamp).catch(() => undefined))?.mtimeMs;
  if (lastBuild !== undefined) {
    const sources = (await filesBelow(root, holdsOwnFiles)).filter((file) => file.endsWith('.rs'));
    await forEachLimited(sources, (file) => freshen(join(root, file), lastBuild));
  }
  await mkdir(cacheDir, { recursive: true });
  await writeFile(stamp, String(Date.now()));
}

async function freshen(file: string, lastBuild: number): Promise<void> {
  const times = await stat(file).catch(() => undefined);
  const isBackdated = times && times.ctimeMs > lastBuild && times.mtimeMs <= lastBuild;
  if (!isBackdated) return;
  const now = new Date();
  await utimes(file, now, now).catch(() => undefined);
}

function cacheOf({ root, workspaceRoot, cacheDir }: RunnerRequest): string {
  return join(cacheDir, root === workspaceRoot ? OWN_FOLDERS.workspace : OWN_FOLDERS.copy);
}
