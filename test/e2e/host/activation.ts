import assert from 'node:assert/strict';
import { createRequire } from 'node:module';
import { basename, dirname, join } from 'node:path';
import * as vscode from 'vscode';

describe('activation', () => {
  it('loads only its small entry point until a command is used', async () => {
    const extension = vscode.extensions.getExtension('proofloop.proofloop');
    const dist = join(extension.extensionPath, 'dist');
    const loaded = () =>
      Object.keys(createRequire(dist).cache)
        .filter((path) => dirname(path).toLowerCase() === dist.toLowerCase())
        .map((path) => basename(path));

    await extension.activate();
    assert.deepEqual(loaded(), ['extension.js']);

    await vscode.commands.executeCommand('proofloop.showLog');
    assert.deepEqual(loaded(), ['extension.js', 'app.js']);
  });
});
