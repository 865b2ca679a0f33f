// Runs the agent on a copy of the example: in VS Code if someone is at a terminal and `code` is on PATH, or else right here.
import { cpSync, mkdtempSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { installAndBuild, node, ROOT } from './setup.mjs';

installAndBuild();
const { default: spawn } = await import('cross-spawn');

function opensInEditor() {
  if (!process.stdout.isTTY || process.env.CI || spawn.sync('code', ['--version']).status !== 0)
    return false;
  const folder = join(mkdtempSync(join(tmpdir(), 'proofloop-')), 'exclude-option');
  cpSync(join(ROOT, 'examples/exclude-option'), folder, { recursive: true });
  writeFileSync(join(folder, '.proofloop-example'), '');
  console.log(
    `Opening ${folder} in VS Code. Trust the folder, then run "Agent: Fix task" from the command palette.`,
  );
  return (
    spawn.sync('code', ['--new-window', `--extensionDevelopmentPath=${ROOT}`, folder], {
      stdio: 'inherit',
    }).status === 0
  );
}

if (!opensInEditor())
  process.exitCode = node(['dist/cli.js', 'demo', ...process.argv.slice(2)], {
    stdio: ['ignore', 'inherit', 'inherit'],
  });
