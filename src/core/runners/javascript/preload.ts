import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { quoteWord } from '../../util/shell-words';
import type { HookSettings } from '../../../hooks/protocol';
import type { RunnerSetup, TestRequest } from '../runner';

const LONGEST_NAMES = 4000;
/** Task runners replay a cached log, in place of a run that our hooks could report from. */
const NO_TASK_CACHE = { TURBO_FORCE: 'true', NX_SKIP_NX_CACHE: 'true', NX_DAEMON: 'false' };

/** What puts the hooks into every Node process under the command, however deep it is started. */
export async function preload(
  request: TestRequest,
  reportsDir: string,
  env: Record<string, string | undefined>,
): Promise<Pick<RunnerSetup, 'env' | 'path'>> {
  const script = join(reportsDir, 'preload.cjs');
  const preloadOption = `--require ${JSON.stringify(script)}`;
  const shimDir =
    process.platform === 'win32'
      ? undefined
      : await writeShim(join(reportsDir, 'bin'), preloadOption);
  const { root, only, filter, assetsDir } = request;
  const settings: HookSettings = {
    root,
    reportsDir,
    preloadOption,
    shimDir,
    files: only?.files,
    names: usableNames(only?.names),
    filter,
  };
  await writeFile(
    script,
    `require(${JSON.stringify(join(assetsDir, 'hooks/preload.cjs'))}).start(${JSON.stringify(settings)});\n`,
  );
  return {
    env: {
      ...NO_TASK_CACHE,
      NODE_OPTIONS: `${preloadOption} ${env.NODE_OPTIONS ?? ''}`.trim(),
      npm_config_update_notifier: 'false',
    },
    path: shimDir ? [shimDir] : [],
  };
}

/** A name with a path in it was reported without the root, and would match nothing. Names also have to fit on a command line. */
function usableNames(names: string[] | undefined): string[] | undefined {
  const all = names?.join('') ?? '';
  return all === '' || all.length > LONGEST_NAMES || /[\\/\0]/.test(all) ? undefined : names;
}

/** `NODE_OPTIONS=... jest` drops our option, but jest still finds `node` on PATH. */
async function writeShim(folder: string, preloadOption: string): Promise<string> {
  const lines = [
    '#!/bin/sh',
    `hook=${quoteWord(preloadOption)} own=${quoteWord(folder)} rest=":$PATH:"`,
    'case "$NODE_OPTIONS" in *"$hook"*) ;; *) export NODE_OPTIONS="$hook $NODE_OPTIONS" ;; esac',
    'while :; do case "$rest" in *":$own:"*) rest="${rest%%":$own:"*}:${rest#*":$own:"}" ;; *) break ;; esac; done',
    'rest="${rest#:}"',
    'PATH="${rest%:}" exec node "$@"',
  ];
  await mkdir(folder);
  await writeFile(join(folder, 'node'), `${lines.join('\n')}\n`, { mode: 0o700 });
  return folder;
}
