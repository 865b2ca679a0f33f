import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { hostname } from 'node:os';
import { join } from 'node:path';
import { BusyError } from '../../../src/core/domain/errors';
import { acquireNestedLock, Store } from '../../../src/core/journal';
import { tempFolder } from '../../support/folders';

describe('runs in nested folders', () => {
  const outer = join('/work', 'project');
  const inner = join(outer, 'packages', 'a');
  let home;
  beforeEach(() => {
    home = tempFolder();
  });

  async function lockPathOf(root) {
    const store = new Store(home, root);
    await store.create();
    return store.lockPath;
  }
  const lock = async (root) => acquireNestedLock(await lockPathOf(root), root);

  it('exclude each other in either order, until the first has ended', async () => {
    for (const [first, second] of [
      [outer, inner],
      [inner, outer],
    ]) {
      const held = await lock(first);
      const namesFirst = (error) =>
        error instanceof BusyError && error.message.includes(`${first},`);
      await assert.rejects(lock(second), namesFirst);

      await held.release();
      await (await lock(second)).release();
    }
  });

  it('never both start', async () => {
    for (let round = 0; round < 5; round++) {
      home = tempFolder();
      const attempts = await Promise.allSettled([lock(outer), lock(inner)]);
      assert.ok(attempts.some(({ status }) => status === 'rejected'));
    }
  });

  it('are not held up by a folder beside them, or by a run that was killed', async () => {
    const { pid } = spawnSync(process.execPath, ['-e', '0']);
    const killed = { pid, host: hostname(), token: 'earlier', root: outer };
    writeFileSync(await lockPathOf(outer), JSON.stringify(killed));
    await lock(`${inner}-twin`);

    await assert.doesNotReject(lock(inner));
  });
});
