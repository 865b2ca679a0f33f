import assert from 'node:assert/strict';
import { harnessFiles } from '../../../src/core/runners';
import { tempFolder } from '../../support/folders';

const FILES = { 'boot/a.js': '', 'src/index.js': '' };

const LOADS_BOOT = [
  ['jest', 'jest.config.js', "module.exports = { setupFiles: ['<rootDir>/boot/a'] };"],
  ['jest', 'jest.config.js', "exports.globalSetup =\n  require.resolve(\n'./boot/a.js');"],
  ['jest', 'jest.config.js', 'module.exports = { globalSetup: `${__dirname}/boot/a.js` };'],
  ['jest', 'jest.config.ts', "const setupFiles = ['./boot/a'];\nexport default { setupFiles };"],
  ['jest', 'jest.config.js', "// resolver: 'src'\nmodule.exports = { 'preset' : './boot/a' };"],
  ['jest', 'jest.config.js', "module.exports = ## { setupFiles ['./boot/a'"],
  ['vitest', 'vite.config.ts', "export default { root: 'src', test: { setupFiles: 'boot/a' } };"],
  ['mocha', '.mocharc.yml', 'spec: src\nrequire:\n  # file: src\n  - boot/a.js\n'],
  ['mocha', '.mocharc.yml', 'loop: &loop [*loop]\nrequire: >-\n  boot/a.js\n'],
  ['mocha', '.mocharc.yml', 'require: [boot/a.js'],
  ['mocha', '.mocharc.jsonc', '{ // file: "src"\n "require": ["boot/a.js"], }'],
  ['mocha', '.mocharc.mjs', "import shared from './boot/a.js';\nexport default shared;"],
  ['mocha', 'test/mocha.opts', '--recursive\n--require boot/a.js\n'],
  ['ava', 'ava.config.js', "export default { require: [['./boot/a.js', { depth: 1 }]] };"],
  ['tap', '.taprc', 'before: boot/a.js\n'],
];

describe("the set-up files in a JavaScript runner's configuration", () => {
  for (const [command, path, text] of LOADS_BOOT) {
    it(`are found in ${path}: ${JSON.stringify(text)}`, async () => {
      const root = tempFolder({ ...FILES, [path]: text });

      assert.deepEqual(await harnessFiles(root, command), [path, 'boot/a.js'].sort());
    });
  }

  it('do not include a vite.config that only mentions tests in a comment', async () => {
    const root = tempFolder({ 'vite.config.js': '// test: elsewhere\nexport default {};' });

    assert.deepEqual(await harnessFiles(root, 'vitest'), []);
  });
});
