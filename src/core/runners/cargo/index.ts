import { mkdir, stat, utimes, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { parseCargoTest } from './arguments';
import { planCargoRun } from './plan';
import { parseCargoOutput } from './report';
import { filesBelow, holdsOwnFiles, namesIn } from '../../project/folders';
import { launchIntercepted } from '../interception';
import { isFile, readText } from '../../project/project-files';
import type { RunnerRequest, Runner } from '../runner';

export const cargoTest: Runner = {
  name: 'cargo test',

  async findCommand(root) {
    const manifest = await readText(root, 'Cargo.toml');
    return manifest === undefined
      ? undefined
      : {
          command: /^\[workspace\b/m.test(manifest) ? 'cargo test --workspace' : 'cargo test',
          foundIn: 'Cargo.toml',
        };
  },

  recognises: ({ program, args }) => program === 'cargo' && parseCargoTest(args) !== undefined,

  async launch(run) {
    if (run.invocations.length === 0 && !(await isFile(run.root, 'Cargo.toml'))) return undefined;
    const launch = await launchIntercepted(run, 'cargo', await planCargoRun(run), (capture) =>
      parseCargoOutput(capture, run),
    );
    if (!launch) return undefined;
    await freshenBackdated(run);
    const target = await targetFolder(run);
    const snapshots = {
      INSTA_UPDATE: 'no',
      INSTA_FORCE_PASS: undefined,
      UPDATE_EXPECT: undefined,
      SNAPSHOTS: undefined,
      TRYBUILD: undefined,
    };
    const output = {
      RUST_TEST_NOCAPTURE: undefined,
      CARGO_TERM_QUIET: 'false',
      CARGO_TERM_VERBOSE: 'false',
    };
    return {
      ...launch,
      env: {
        ...snapshots,
        ...output,
        ...(target && { CARGO_TARGET_DIR: target, CARGO_BUILD_BUILD_DIR: target }),
      },
    };
  },
};

/**
 * A copy never shares the workspace's folder, where Cargo would take one's binary for the other's. Its own lasts, so dependencies are
 * built once. A workspace that has not been built gets one too, unless a script may expect ./target.
 */
async function targetFolder({
  root,
  workspaceRoot,
  cacheDir,
  env,
  invocations,
}: RunnerRequest): Promise<string | undefined> {
  if (root !== workspaceRoot) return join(cacheDir, 'cargo-copy');
  const isPlain =
    invocations.length > 0 && invocations.every(({ direct }) => direct) && !env.CARGO_TARGET_DIR;
  const names = await namesIn(root);
  return isPlain &&
    names.includes('Cargo.toml') &&
    !names.includes('target') &&
    !names.includes('.cargo')
    ? join(cacheDir, 'cargo-workspace')
    : undefined;
}

/** Cargo rebuilds only for a newer mtime, and `mv`, `cp -p` or an unpacked archive can bring new contents with an old one. */
async function freshenBackdated({ root, workspaceRoot, cacheDir }: RunnerRequest): Promise<void> {
  const stamp = join(
    cacheDir,
    root === workspaceRoot ? 'cargo-workspace.built' : 'cargo-copy.built',
  );
  const lastBuild = (await stat(stamp).catch(() => undefined))?.mtimeMs;
  if (lastBuild !== undefined) {
    const now = new Date();
    await Promise.all(
      (await filesBelow(root, holdsOwnFiles))
        .filter((file) => file.endsWith('.rs'))
        .map(async (file) => {
          const times = await stat(join(root, file)).catch(() => undefined);
          if (times && times.ctimeMs > lastBuild && times.mtimeMs <= lastBuild)
            await utimes(join(root, file), now, now).catch(() => undefined);
        }),
    );
  }
  await mkdir(cacheDir, { recursive: true });
  await writeFile(stamp, String(Date.now()));
}
