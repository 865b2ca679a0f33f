import { chmodSync, cpSync } from 'node:fs';
import { join } from 'node:path';
import { runTests } from '@vscode/test-electron';
import { build } from 'esbuild';
import { tempFolder } from '../support/folders';
import { describeInEditor, PROVIDER } from './support/editor';
import { findEditor } from './support/install';
import { packageExtension } from './support/vsix';

function codeServerAsExecutable() {
  const script = `#!/bin/sh\nexec "${process.execPath}" --require "${require.resolve('tsx/cjs')}" "${join(__dirname, 'support/as-executable.ts')}" "$@"\n`;
  const path = join(tempFolder({ code: script }), 'code');
  chmodSync(path, 0o755);
  return path;
}

describeInEditor('inside the extension host', () => {
  it('passes the suite in host/', async () => {
    const editor = await findEditor();
    const suite = join(tempFolder(), 'suite.js');
    const mocha = require.resolve('mocha');
    await build({
      entryPoints: [join(__dirname, 'host/index.ts')],
      outfile: suite,
      bundle: true,
      platform: 'node',
      alias: { mocha },
      external: ['vscode', mocha],
    });

    // In a browser the editor takes one development path, which may hold several extensions.
    const extensions = tempFolder();
    cpSync((await packageExtension()).folder, join(extensions, 'proofloop'), { recursive: true });
    cpSync(PROVIDER, join(extensions, 'provider'), { recursive: true });

    await runTests({
      vscodeExecutablePath:
        editor.kind === 'desktop' ? editor.executable : codeServerAsExecutable(),
      extensionDevelopmentPath: extensions,
      extensionTestsPath: suite,
      launchArgs: [`--user-data-dir=${tempFolder()}`, `--extensions-dir=${tempFolder()}`],
    });
  });
});
