import assert from 'node:assert/strict';
import { readFileSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { readOnlyEnvironment } from '../../../src/core/process';
import { git, tempFolder, tempRepo } from '../../support/folders';
import { run } from './support';

describe('readOnlyEnvironment', () => {
  it('keeps git status and git diff from rewriting the index', async () => {
    const cwd = tempRepo({ 'a.txt': 'a\n' });
    const index = readFileSync(join(cwd, '.git/index'));
    utimesSync(join(cwd, 'a.txt'), 1e9, 1e9);

    const result = await run('git status --short && git diff', { cwd, env: readOnlyEnvironment() });

    assert.deepEqual([result.exitCode, result.output], [0, '']);
    assert.deepEqual(readFileSync(join(cwd, '.git/index')), index);
  });

  it('does not take files in the workspace for a repository', async function () {
    const cwd = tempFolder();
    git(cwd, 'init', '-q', '--bare');
    if (!git(cwd, 'help', '--config').includes('safe.bareRepository')) this.skip();

    assert.match(
      (await run('git log', { cwd, env: { ...readOnlyEnvironment(), LC_ALL: 'C' } })).output,
      /cannot use bare repository/,
    );
  });
});
