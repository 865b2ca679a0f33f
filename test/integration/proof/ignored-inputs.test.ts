import { commitAll } from '../../support/folders';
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

  it('builds each version if the build makes a file that a copy would take', async () => {
    const project = new Project({
      ...FAILING,
      '.gitignore': 'src/bundle.js\n',
      Makefile:
        'build: src/bundle.js\nsrc/bundle.js: src/limit.js\n\tcp src/limit.js src/bundle.js\n',
      'src/limit.js': 'module.exports = 1;',
      'src/bundle.js': 'module.exports = 1;',
      'test/limit.test.js': testFile(
        "test('limit', () => { assert.ok(require('../src/bundle')); });",
      ),
    });
    project.write({ [SOURCE_PATH]: FIXED_SOURCE, 'src/limit.js': 'module.exports = 0;' });

    assertUnverified(await project.check(), { 'tests-pass': 'fail' });
  });

  it('learns of a test that needs the build, although it was added with no proof', async () => {
    const project = new Project({
      ...FAILING,
      '.gitignore': 'dist\n',
      Makefile: 'build:\n\tmkdir -p dist && cp src/limit.js dist\n',
      'src/limit.js': 'module.exports = 1;',
      'dist/limit.js': 'module.exports = 1;',
    });
    const usesOutput = testFile("test('limit', () => { assert.ok(require('../dist/limit')); });");
    project.write({ [SOURCE_PATH]: FIXED_SOURCE, 'test/limit.test.js': usesOutput });
    assertVerified(await project.check({ noProof: true }));
    commitAll(project.root);
    project.write({ 'src/limit.js': 'module.exports = 0;' });

    assertUnverified(await project.check({ noProof: true }), { 'tests-pass': 'fail' });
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
