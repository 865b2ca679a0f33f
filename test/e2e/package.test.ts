import assert from 'node:assert/strict';
import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { listFiles, PackageManager } from '@vscode/vsce';
import manifest from '../../package.json';
import { runOptionsSchema } from '../../src/core/domain/options';
import { PROJECT_ROOT } from '../support/folders';
import { packageExtension } from './support/vsix';

const read = (path) => readFileSync(join(PROJECT_ROOT, path), 'utf8');
const settings = Object.assign(
  {},
  ...manifest.contributes.configuration.map(({ properties }) => properties),
);

describe('the packaged extension', () => {
  it('is under 2.5 MB, and holds only what runs', async () => {
    const { vsix, folder } = await packageExtension();
    const files = await listFiles({ cwd: folder, packageManager: PackageManager.None });

    assert.ok(statSync(vsix).size < 2_500_000);
    for (const needed of [
      'dist/extension.js',
      'dist/app.js',
      'dist/libraries/anthropic-sdk.js',
      'dist/libraries/mcp-client.js',
      'dist/webview.js',
      'dist/webview.css',
      'dist/grammars/tree-sitter.wasm',
      'dist/grammars/tree-sitter-java.wasm',
      'dist/grammars/NOTICE.txt',
      'media/gutter/survived-dark.svg',
      manifest.icon,
    ])
      assert.ok(files.includes(needed), needed);
    assert.deepEqual(
      files.filter((file) => /cli\.js$|\.map$|\.tsx?$|^(src|test|docs|node_modules)\//.test(file)),
      [],
    );
  });

  it('provides no model of its own', () => {
    assert.equal(manifest.contributes.languageModelChatProviders, undefined);
  });

  it('lets no repository choose the endpoint, the approvals, the sandbox or the budgets', () => {
    const open = Object.keys(settings)
      .filter((name) => settings[name].scope !== 'application')
      .map((name) => name.replace('proofloop.', ''));

    assert.deepEqual(open, [
      'testCommand',
      'buildCommand',
      'affected',
      'junit',
      'extraChecks',
      'carry',
      'source',
      'tests',
      'commandTimeoutSeconds',
      'labelHunks',
      'labelSeconds',
      'plantFaults',
      'plantSeconds',
    ]);
  });

  it('takes no command from the settings of an untrusted workspace', () => {
    assert.deepEqual(manifest.capabilities.untrustedWorkspaces.restrictedConfigurations, [
      'proofloop.testCommand',
      'proofloop.buildCommand',
      'proofloop.extraChecks',
    ]);
  });

  it('has the same defaults as the command line', () => {
    const shared = Object.entries(runOptionsSchema.parse({})).filter(
      ([name]) => `proofloop.${name}` in settings,
    );

    assert.deepEqual(
      shared.map(([name]) => [name, settings[`proofloop.${name}`].default]),
      shared,
    );
  });

  it('has every setting and command in its manual', () => {
    const manual = read('docs/editor.md');
    const names = [
      ...Object.keys(settings).map((name) => `\`${name}\``),
      ...manifest.contributes.commands.map(({ title }) => `**${title}**`),
    ];

    assert.deepEqual(
      names.filter((name) => !manual.includes(name)),
      [],
    );
  });
});
