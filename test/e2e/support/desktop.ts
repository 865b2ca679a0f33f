import { join } from 'node:path';
import { resolveCliArgsFromVSCodeExecutablePath } from '@vscode/test-electron';
import spawn from 'cross-spawn';
import { _electron } from 'playwright-core';
import type { DesktopEditor } from './install';

const FLAGS = [
  '--no-sandbox',
  '--disable-updates',
  '--disable-telemetry',
  '--skip-welcome',
  '--skip-release-notes',
  '--use-inmemory-secretstorage',
];

/** The desktop build, which is started once for each window. */
export function startDesktop({ executable }: DesktopEditor, { profile, env, vsix }) {
  const folders = [`--user-data-dir=${profile}`, `--extensions-dir=${join(profile, 'extensions')}`];
  const [cli] = resolveCliArgsFromVSCodeExecutablePath(executable);
  const installed = spawn.sync(cli, [...folders, '--install-extension', vsix], {
    encoding: 'utf8',
  });
  if (installed.status !== 0)
    throw new Error(`The extension could not be installed:\n${installed.stderr}`);

  return {
    async openWindow(target?: string, { developed = [] } = {}) {
      const args = [
        ...FLAGS,
        ...folders,
        ...developed.map((path) => `--extensionDevelopmentPath=${path}`),
        '--new-window',
        ...(target ? [target] : []),
      ];
      const app = await _electron.launch({ executablePath: executable, args, env });
      return { page: await app.firstWindow(), close: () => app.close() };
    },
    async stop() {},
  };
}
