import assert from 'node:assert/strict';
import { chmodSync } from 'node:fs';
import { join } from 'node:path';
import { findProgram } from '../../../src/core/process';
import { listProcesses } from '../../../src/core/process/process-table';
import { tempFolder } from '../../support/folders';
import { describeOnPosix, has } from './support';

describeOnPosix('findProgram', () => {
  it('takes the first executable file on PATH', async () => {
    const folder = tempFolder({
      'plain/tool': '',
      'folder/tool/file': '',
      'first/tool': '',
      'second/tool': '',
    });
    for (const name of ['first', 'second']) chmodSync(join(folder, name, 'tool'), 0o755);
    const PATH = ['plain', 'folder', 'first', 'second'].map((name) => join(folder, name)).join(':');

    assert.equal(await findProgram('tool', { PATH }), join(folder, 'first/tool'));
    assert.equal(await findProgram('other', { PATH }), undefined);
  });
});

describeOnPosix('the process table', () => {
  it('is read through ps, as on macOS', async function () {
    if (!has('/bin/ps')) this.skip();

    const own = (await listProcesses('darwin')).find(({ pid }) => pid === process.pid);

    assert.deepEqual([own.parent, own.isZombie], [process.ppid, false]);
  });
});
