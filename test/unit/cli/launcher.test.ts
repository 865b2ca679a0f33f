import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { cpSync, readFileSync, rmSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Script } from 'node:vm';
import { DIST, tempFolder } from '../../support/folders';

describe('the compiled code of the command line', () => {
  it('fits its bundle', () => {
    const script = new Script(readFileSync(join(DIST, 'commands.js'), 'utf8'), {
      cachedData: readFileSync(join(DIST, 'commands.cache')),
    });

    assert.equal(script.cachedDataRejected, false);
  });

  const damages = {
    missing: rmSync,
    'cut short': (path) => truncateSync(path, 100_000),
    'something else': (path) => writeFileSync(path, 'text'),
  };
  for (const [name, damage] of Object.entries(damages)) {
    it(`is done without when it is ${name}`, () => {
      const folder = tempFolder();
      for (const file of ['cli.js', 'commands.js', 'commands.cache'])
        cpSync(join(DIST, file), join(folder, file));
      damage(join(folder, 'commands.cache'));

      assert.match(
        execFileSync(process.execPath, [join(folder, 'cli.js'), '--help'], { encoding: 'utf8' }),
        /^Usage: proofloop/,
      );
    });
  }
});
