import assert from 'node:assert/strict';
import { runOptionsSchema } from '../../../src/core/domain/options';
import { roleByOptions } from '../../../src/core/evidence/named-sides';

function roleWith(options, path, role, before = 'exports.a = 1;') {
  const file = { path, role, texts: { before, after: '' }, hasRunTests: false };
  return roleByOptions(file, runOptionsSchema.parse(options));
}

describe('the side that the user names', () => {
  const source = { source: ['src/**'] };

  it('overrules the name of a file', async () => {
    assert.equal(await roleWith(source, 'src/test.js', 'test'), 'source');
    assert.equal(await roleWith({ tests: ['tools/*'] }, 'tools/fake.js', 'source'), 'support');
  });

  it('is the test side where both globs match', async () => {
    assert.equal(
      await roleWith({ ...source, tests: ['**/fake.js'] }, 'src/fake.js', 'source'),
      'support',
    );
  });

  it('makes no source of tests or snapshots', async () => {
    assert.equal(await roleWith(source, 'src/a.test.js', 'test', "it('a', () => {});"), 'test');
    assert.equal(await roleWith(source, 'src/a.snap', 'snapshot'), 'snapshot');
  });
});
