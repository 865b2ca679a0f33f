import assert from 'node:assert/strict';
import { assertUnverified, assertVerified, checkOf, Project } from '../../support/project';
import {
  DISCOUNT_TEST,
  FAILING,
  FIXED_SOURCE,
  SOURCE,
  SOURCE_PATH,
  SUM_TEST,
  TEST_PATH,
  testFile,
  UNCOVERED,
} from '../../support/sample-project';

const NEW_TEST = 'test/discount.test.js';
const COMMENT_ONLY = `// The discount is handled.\n${SOURCE}`;

function checkWith(base, change, options = {}) {
  const project = new Project(base);
  project.write(change);
  return project.check(options);
}

describe('fix-proven', () => {
  it('finds a proof that only a changed fixture brings out', async () => {
    const table = testFile(
      "for (const [sum, off, want] of require('./fixtures/cases.json')) test(`${sum} less ${off}`, () => assert.equal(total([sum], off), want));",
    );
    const base = {
      ...UNCOVERED,
      'test/table.test.js': table,
      'test/fixtures/cases.json': '[[5, 0, 5]]',
    };

    assertVerified(
      await checkWith(base, {
        [SOURCE_PATH]: FIXED_SOURCE,
        'test/fixtures/cases.json': '[[5, 0, 5], [5, 2, 3]]',
      }),
    );
  });

  for (const [name, change, detail] of [
    [
      'a test of a new function',
      {
        [SOURCE_PATH]: SOURCE.replace('{ total }', '{ total, less: (a, b) => a - b }'),
        [NEW_TEST]: testFile(
          "test('less', () => assert.equal(require('../src/cart').less(3, 1), 2));",
        ),
      },
      /uses something new/,
    ],
    [
      'a test file that cannot load on the old source',
      {
        'src/less.js': 'module.exports = (a, b) => a - b;\n',
        [NEW_TEST]: testFile(
          "const less = require('../src/less');",
          "test('less', () => assert.equal(less(3, 1), 2));",
        ),
      },
      /cannot be loaded there/,
    ],
  ] as const) {
    it(`refuses ${name}`, async () => {
      const run = await checkWith(UNCOVERED, change, { kind: 'fix' });

      assertUnverified(run, { 'tests-pass': 'pass', 'fix-proven': 'fail' });
      assert.match(checkOf(run, 'fix-proven').detail, detail);
    });
  }

  it('takes no proof from a test that fails only once', async () => {
    const project = new Project(UNCOVERED);
    const cold = `if (process.cwd() !== ${JSON.stringify(project.root)} && require('node:fs').readdirSync(${JSON.stringify(project.traces)}).length === 0) { ${project.tracing('warm')} throw new Error('cold'); }`;
    project.write({
      [SOURCE_PATH]: COMMENT_ONLY,
      [NEW_TEST]: testFile(`test('cold cache', () => { ${cold} });`),
    });

    assert.match(checkOf(await project.check(), 'fix-proven').detail, /not a second time/);
  });

  it('does not trust tests that run on an old, ignored build', async () => {
    const built = (text) => text.replace('../src/cart', '../dist/cart');
    const base = {
      ...UNCOVERED,
      '.gitignore': 'dist\n',
      'dist/cart.js': SOURCE,
      [TEST_PATH]: built(testFile(SUM_TEST)),
    };

    const run = await checkWith(base, { [SOURCE_PATH]: 'broken(' }, { noProof: true });

    assertUnverified(run, { 'tests-pass': 'pass', 'tests-intact': 'unavailable' });
    assert.match(checkOf(run, 'tests-intact').detail, /dist/);
  });

  it('is unavailable where a dependency was bumped', async () => {
    const manifest = (version) => JSON.stringify({ dependencies: { money: version } });
    const base = {
      ...FAILING,
      'package.json': manifest('1.0.0'),
      'node_modules/money/package.json': '{"name":"money","version":"1.0.0"}',
    };

    assertUnverified(
      await checkWith(base, { 'package.json': manifest('2.0.0'), [SOURCE_PATH]: FIXED_SOURCE }),
      { 'fix-proven': 'unavailable' },
    );
  });

  it('runs the whole suite twice, keeps old source out of the workspace, and runs nothing for the same files again', async () => {
    const project = new Project(UNCOVERED);
    const sourceInWorkspace = `require('node:fs').readFileSync(${JSON.stringify(`${project.root}/${SOURCE_PATH}`)}, 'utf8').includes('- discount') ? 'n' : 'o'`;
    project.write({
      'test/other.test.js': testFile(`test('unrelated', () => { ${project.tracing('suite')} });`),
    });
    const session = await project.start();
    project.write({
      [SOURCE_PATH]: FIXED_SOURCE,
      [NEW_TEST]: testFile(DISCOUNT_TEST, project.tracing('seen', sourceInWorkspace)),
    });

    assertVerified(await session.verify({ signal: new AbortController().signal }));
    assertVerified(await project.verify());
    assert.deepEqual([project.trace('suite'), project.trace('seen')], ['..', 'nnnnn']);

    assertVerified(await project.verify({ fresh: true }));
    assert.equal(project.trace('suite'), '....');
  });
});
