// Finds a real VS Code for the tests, or installs one. To do that ahead of time: npx tsx
// test/e2e/support/install.ts
import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, join } from 'node:path';
import { downloadAndUnzipVSCode } from '@vscode/test-electron';
import { PROJECT_ROOT } from '../../support/folders';

const CODE_SERVER_VERSION = '4.114.0';
const CODE_SERVER =
  process.env.PROOFLOOP_CODE_SERVER ?? join(homedir(), '.cache/proofloop/code-server');
const BROWSERS = ['chromium', 'chromium-browser', 'google-chrome'];

/** code-server is VS Code's own workbench and extension host, shown in a browser. */
export interface ServerEditor {
  kind: 'code-server';
  node: string;
  entry: string;
  browser: string;
}
export interface DesktopEditor {
  kind: 'desktop';
  executable: string;
}

function onPath(...names) {
  const folders = (process.env.PATH ?? '').split(delimiter);
  return names
    .flatMap((name) => folders.map((folder) => join(folder, name)))
    .find((path) => existsSync(path));
}

const succeeds = (program, ...args) =>
  spawnSync(program, args, { stdio: ['ignore', 'ignore', 'inherit'] }).status === 0;

function findCodeServer(): ServerEditor | undefined {
  const entry = join(CODE_SERVER, 'share/code-server/out/node/entry.js');
  const browser = onPath(...BROWSERS);
  return browser && existsSync(entry)
    ? { kind: 'code-server', node: join(CODE_SERVER, 'bin/node'), entry, browser }
    : undefined;
}

function installCodeServer() {
  if (!onPath('micromamba')) return undefined;
  if (!onPath(...BROWSERS) && onPath('apt-get') && process.getuid?.() === 0) {
    console.log('Installing Chromium…');
    if (succeeds('apt-get', 'update', '-qq'))
      succeeds(
        'apt-get',
        'install',
        '-y',
        '-qq',
        '--no-install-recommends',
        'chromium',
        'fonts-dejavu-core',
      );
  }
  if (onPath(...BROWSERS) && !findCodeServer()) {
    console.log(`Installing code-server in ${CODE_SERVER}…`);
    succeeds(
      'micromamba',
      'create',
      '-y',
      '-q',
      '-p',
      CODE_SERVER,
      '-c',
      'conda-forge',
      `code-server=${CODE_SERVER_VERSION}`,
    );
  }
  return findCodeServer();
}

async function downloadDesktop(): Promise<DesktopEditor | undefined> {
  if (process.platform === 'linux' && !process.env.DISPLAY && !process.env.WAYLAND_DISPLAY)
    return undefined;
  try {
    return {
      kind: 'desktop',
      executable: await downloadAndUnzipVSCode({ cachePath: join(PROJECT_ROOT, '.vscode-test') }),
    };
  } catch (error) {
    console.log(`VS Code could not be downloaded: ${error.message}`);
    return undefined;
  }
}

export const NO_EDITOR =
  'No VS Code could be found or installed. The editor tests need a display and a download of VS Code, or micromamba and Chromium.';

let found;
export function findEditor(): Promise<ServerEditor | DesktopEditor | undefined> {
  return (found ??= Promise.resolve(findCodeServer() ?? installCodeServer() ?? downloadDesktop()));
}

/** The editor's environment, with a store of its own and none of the developer's keys. */
export function editorEnvironment(profile) {
  const inherited = Object.entries(process.env).filter(
    ([name]) =>
      !/^(PROOFLOOP_|OPENAI_|VSCODE_|ELECTRON_|NODE_OPTIONS$|NODE_EXTRA_CA_CERTS$)/.test(name),
  );
  return { ...Object.fromEntries(inherited), PROOFLOOP_HOME: join(profile, 'store') };
}

if (require.main === module) {
  findEditor().then((editor) => {
    console.log(editor ? `The editor tests will use ${editor.kind}.` : NO_EDITOR);
    process.exitCode = editor ? 0 : 1;
  });
}
