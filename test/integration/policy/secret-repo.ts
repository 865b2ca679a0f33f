import { renameSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { readOnlyEnvironment } from '../../../src/core/process';
import { runProcess } from '../../../src/core/process/run';
import { commitAll, git, tempFolder, writeFiles } from '../../support/folders';

/** Stands in every line that the model must not see. */
export const HIDDEN = 'must-stay-hidden';

const lines = (...texts) => texts.map((text) => `${HIDDEN} ${text}\n`).join('');

/** A repository with secret files in its history, in a merge and in its uncommitted changes, and a folder beside it. */
export function secretRepo() {
  const parent = tempFolder({
    'outside/private.txt': lines('outside'),
    'repo/src/a.js': 'one\n',
    'repo/src/z.js': 'last\n',
    'repo/README.md': 'read me\n',
  });
  const root = join(parent, 'repo');
  const commit = (files) => {
    writeFiles(root, files);
    commitAll(root);
  };
  git(root, 'init', '-q', '-b', 'main');
  commit({
    '.env': lines('1', '2', '3', '4', '5', '6'),
    'my keys/café "x".pem': lines('quoted'),
    '.env.münchen': `a\r${HIDDEN}\n\n-- ${HIDDEN}\r@@ ${HIDDEN}\n${HIDDEN} \r${HIDDEN}`,
    '.aws/credentials': lines('aws'),
    'old.key': `${'shared\n'.repeat(20)}${lines('renamed')}`,
  });
  git(root, 'checkout', '-qb', 'side');
  commit({ '.env': lines('side', '2', '3', '4', '5', '6') });
  git(root, 'checkout', '-q', 'main');
  renameSync(join(root, 'old.key'), join(root, 'notes.txt'));
  commit({
    '.env': lines('main', '2', '3', '4', '5', '6'),
    'src/a.js': 'two\n',
    'notes.txt': 'shared\n'.repeat(20),
  });
  git(root, 'merge', '-q', '--no-commit', '-s', 'ours', 'side');
  commit({ '.env': lines('merged', '2', '3', '4', '5', '6') });
  writeFiles(root, {
    '.env': lines('merged', '2', '3', '4', '5', 'changed  '),
    'src/a.js': 'three\n',
  });
  symlinkSync(join(parent, 'outside'), join(root, 'out'), 'junction');
  symlinkSync('.env', join(root, 'innocent'));
  symlinkSync('../outside/missing', join(root, 'broken'));
  const idOf = (name) => git(root, 'rev-parse', name).trim();
  git(root, 'tag', '-am', 'tag', 'blob-tag', idOf('HEAD:.env'));
  return { root, blob: idOf('HEAD:.env'), tree: idOf('HEAD:.aws'), commit: idOf('HEAD') };
}

export async function outputOf(command, cwd) {
  return (await runProcess({ command, cwd, env: readOnlyEnvironment(), timeoutMs: 60_000 })).output;
}
