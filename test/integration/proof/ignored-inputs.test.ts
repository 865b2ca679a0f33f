import { assertUnverified, assertVerified, Project } from '../../support/project';
import { FAILING, FIXED_SOURCE, SOURCE_PATH, testFile } from '../../support/sample-project';

describe('evidence and the files that no snapshot holds', () => {
  it('settles although a package writes its state among the installed files', async () => {
    const project = new Project({
      ...FAILING,
      '.gitignore': 'node_modules\n',
      'node_modules/tool/index.js': `require('node:fs').appendFileSync(__dirname + '/runs.txt', '.');`,
      'test/tool.test.js': testFile("test('loads', () => { require('tool'); });"),
    });
    project.write({ [SOURCE_PATH]: FIXED_SOURCE });

    assertVerified(await project.check());
  });

  it('does not reuse a baseline that lacked generated code, and so hid a weakened test', async () => {
    const expects = (limit) =>
      testFile(`test('limit', () => { assert.equal(require('../src/limit'), ${limit}); });`);
    const limitOf = (limit) => `require('./generated/client');\nmodule.exports = ${limit};\n`;
    const project = new Project({
      ...FAILING,
      '.gitignore': 'src/generated\n',
      'api.proto': '',
      'src/generated/client.js': '',
      'src/limit.js': limitOf(1),
      'test/limit.test.js': expects(1),
    });
    project.write({ [SOURCE_PATH]: FIXED_SOURCE, 'api.proto': '// changed' });
    await project.check();
    project.write({
      'api.proto': '',
      'src/limit.js': limitOf(2),
      'test/limit.test.js': expects(2),
    });

    assertUnverified(await project.check(), { 'tests-intact': 'fail' });
  });
});
