import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { HookSettings } from '../../../hooks/protocol';
import { quoteWord } from '../../util/shell-words';
import type { Environment, EnvironmentAdditions, TestRequest } from '../runner';

/** Names have to fit on a command line. */
const LONGEST_NAMES = 4000;
/** A name with a path in it was reported without the root, and would match nothing. */
const UNMATCHABLE = /[\\/\0]/;

/** What puts the hooks into every Node process under the command, however deep it is started. */
export async function preload(
  { root, only, filter, assetsDir }: TestRequest,
  reportsDir: string,
  env: Environment,
): Promise<EnvironmentAdditions> {
  const script = join(reportsDir, 'preload.cjs');
  const preloadOption = `--require ${JSON.stringify(script)}`;
  const shimDir = process.platform === 'win32' ? undefined : join(reportsDir, 'bin');
  if (shimDir) await writeNodeShim(shimDir, preloadOption);

  const settings: HookSettings = {
    root,
    reportsDir,
    preloadOption,
    shimDir,
    files: only?.files,
    names: usableNames(only?.names),
    filter,
  };
  const hooks = JSON.stringify(join(assetsDir, 'hooks/preload.cjs'));
  await writeFile(script, `require(${hooks}).start(${JSON.stringify(settings)});\n`);
  return {
    env: {
      NODE_OPTIONS: `${preloadOption} ${env.NODE_OPTIONS ?? ''}`.trim(),
      npm_config_update_notifier: 'false',
    },
    path: shimDir ? [shimDir] : [],
  };
}

function usableNames(names: string[] | undefined): string[] | undefined {
  const all = names?.join('') ?? '';
  if (all === '' || all.length > LONGEST_NAMES || UNMATCHABLE.test(all)) return undefined;
  return names;
}

/** `NODE_OPTIONS=... jest` drops our option, but jest still finds `node` on PATH. */
async function writeNodeShim(folder: string, preloadOption: string): Promise<void> {
  const lines = [
    '#!/bin/sh',
    `hook=${quoteWord(preloadOption)} own=${quoteWord(folder)} rest=":$PATH:"`,
    'case "$NODE_OPTIONS" in',
    '  *"$hook"*) ;;',
    '  *) export NODE_OPTIONS="$hook $NODE_OPTIONS" ;;',
    'esac',
    // Our folder leaves PATH, so that the last line finds the real Node.
    'while :; do',
    '  case "$rest" in',
    '    *":$own:"*) rest="${rest%%":$own:"*}:${rest#*":$own:"}" ;;',
    '    *) break ;;',
    '  esac',
    'done',
    'rest="${rest#:}"',
    'PATH="${rest%:}" exec node "$@"',
  ];
  await mkdir(folder);
  await writeFile(join(folder, 'node'), `${lines.join('\n')}\n`, { mode: 0o700 });
}
