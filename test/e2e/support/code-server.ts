import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { chromium } from 'playwright-core';
import type { ServerEditor } from './install';

const BROWSER_FLAGS = [
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
  '--disable-quic',
  '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1',
];
const SERVER_FLAGS = [
  '--auth',
  'none',
  '--bind-addr',
  '127.0.0.1:0',
  '--disable-telemetry',
  '--disable-update-check',
];

function listeningUrl(server) {
  return new Promise<string>((resolve, reject) => {
    let printed = '';
    const read = (chunk) => {
      printed = (printed + chunk).slice(-4000);
      const url = /listening on (http\S+)/.exec(printed)?.[1];
      if (url) resolve(url);
    };
    server.stdout.on('data', read);
    server.stderr.on('data', read);
    server.on('exit', () => reject(new Error(`code-server ended before it listened:\n${printed}`)));
  });
}

/** One server and one browser. Each page is a window, with an extension host of its own. */
export async function startCodeServer(
  editor: ServerEditor,
  { profile, env, vsix }: { profile: string; env: object; vsix?: string },
) {
  const common = [
    editor.entry,
    '--config',
    join(profile, 'config.yaml'),
    '--user-data-dir',
    profile,
    '--extensions-dir',
    join(profile, 'extensions'),
  ];
  const serverEnv = { ...env, EXTENSIONS_GALLERY: '{}' };
  if (vsix)
    execFileSync(editor.node, [...common, '--install-extension', vsix], {
      env: serverEnv,
      stdio: 'pipe',
    });

  // In a group of its own, so that its extension hosts end with it.
  const server = spawn(editor.node, [...common, ...SERVER_FLAGS], {
    env: serverEnv,
    detached: true,
    stdio: ['ignore', 'pipe', 'pipe'],
  });
  const kill = () =>
    server.exitCode === null && server.signalCode === null && process.kill(-server.pid, 'SIGKILL');
  process.prependListener('exit', kill);
  const [url, browser] = await Promise.all([
    listeningUrl(server),
    chromium.launch({ executablePath: editor.browser, args: BROWSER_FLAGS }),
  ]);

  return {
    /**
     * `target` is a folder or a .code-workspace file. `developed` are extension folders to load.
     * `prepare` sees the page first.
     */
    async openWindow(
      target?: string,
      { developed = [], tests = undefined, prepare = async (page) => page } = {},
    ) {
      const context = await browser.newContext({
        viewport: { width: 1280, height: 800 },
        permissions: ['clipboard-read', 'clipboard-write'],
      });
      const page = await context.newPage();
      await prepare(page);
      const opened = target
        ? { [target.endsWith('.code-workspace') ? 'workspace' : 'folder']: target }
        : { ew: 'true' };
      const remote = (path) => `vscode-remote://${new URL(url).host}${path}`;
      const payload = [
        ...developed.map((path) => ['extensionDevelopmentPath', remote(path)]),
        ...(tests ? [['extensionTestsPath', remote(tests)]] : []),
      ];
      const query = Object.entries({
        ...opened,
        payload: JSON.stringify([['skipWelcome', 'true'], ...payload]),
      });
      await page.goto(
        `${url}?${query.map(([name, value]) => `${name}=${encodeURIComponent(value)}`).join('&')}`,
        { timeout: 90_000 },
      );
      // Closing the page first lets the workbench end its extension host.
      return { page, close: () => page.goto('about:blank').finally(() => context.close()) };
    },
    async stop() {
      await browser.close();
      if (kill()) await once(server, 'exit');
    },
  };
}
