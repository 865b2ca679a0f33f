// Keeps Cargo from running a binary that was built from other source.
import { mkdir, stat, utimes, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { filesBelow, holdsOwnFiles, namesIn } from '../../project';
import { forEachLimited } from '../../util/concurrency';
import type { RunnerRequest } from '../runner';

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
  return join(cacheDir, root === workspaceRoot ? 'cargo-workspace' : 'cargo-copy');
}
