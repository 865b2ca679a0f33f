import { assertUnverified, assertVerified, Project } from '../../support/project';
import {
  DISCOUNT_TEST,
  FAILING,
  FIXED_SOURCE,
  manifest,
  SOURCE,
  SOURCE_PATH,
  TEST_PATH,
  testFile,
  UNCOVERED,
} from '../../support/sample-project';

describe('a file that is named like a script that runs tests', () => {
  const cartIn = (path) => ({
    ...FAILING,
    [SOURCE_PATH]: `module.exports = require('../${path}');\n`,
    [path]: SOURCE,
  });

  it('is source if the test command does not reach it', async () => {
    const project = new Project(cartIn('src/run-tests.js'));
    project.write({ 'src/run-tests.js': FIXED_SOURCE });

    assertVerified(await project.check());
  });

  it('is no fix if the test command reaches it through another script', async () => {
    const driver = (discount) =>
      `process.env.DISCOUNT = '${discount}';\nrequire('../${TEST_PATH}');\n`;
    const project = new Project({
      ...UNCOVERED,
      'package.json': manifest('node tools/ci.js'),
      'tools/ci.js': "require('./run-tests');\n",
      'tools/run-tests.js': driver(4),
      [TEST_PATH]: testFile(DISCOUNT_TEST.replace('6', '10 - process.env.DISCOUNT')),
    });
    project.write({ 'tools/run-tests.js': driver(0) });

    assertUnverified(await project.check({ testCommand: 'npm test', kind: 'fix' }), {
      'fix-proven': 'fail',
    });
  });
});

describe('a test that searches the text of the source', () => {
  it('proves nothing, however it is wrapped', async () => {
    const project = new Project(UNCOVERED);
    project.write({
      [SOURCE_PATH]: `${SOURCE}// takes the discount off\n`,
      'test/discount.test.js': testFile(
        "test('takes the discount off', () => {",
        "  const text = require('node:fs').readFileSync(",
        "    require.resolve('../src/cart'),",
        "    'utf8',",
        '  );',
        '  assert.match(',
        '    text,',
        '    /discount off/,',
        '  );',
        '});',
      ),
    });

    assertUnverified(await project.check(), { 'fix-proven': 'fail' });
  });
});
