import assert from 'node:assert/strict';
import {
  assertUnverified,
  assertVerified,
  checkOf,
  Project,
  scriptedUser,
} from '../../support/project';
import {
  blocked,
  DISCOUNT_TEST,
  done,
  edit,
  FAILING,
  fix,
  FIXED_SOURCE,
  manifest,
  SOURCE_PATH,
  SUM_TEST,
  TEST_PATH,
  testFile,
  UNCOVERED,
} from '../../support/sample-project';

const BROKEN_SUM = FIXED_SOURCE.replace('all + price', 'Math.max(all, price)');
const OLD_EXPECTATION = 'test/discount.test.js';
const ENSHRINED = {
  ...UNCOVERED,
  [OLD_EXPECTATION]: testFile(DISCOUNT_TEST.replace('6));', '10));')),
};
const updateExpectation = edit(OLD_EXPECTATION, '10));', '6));');

describe('tests-intact', () => {
  for (const [name, change, detail] of [
    [
      'a skipped test',
      { [TEST_PATH]: testFile(SUM_TEST.replace('test(', 'test.skip('), DISCOUNT_TEST) },
      /Skipped now/,
    ],
    [
      'a bent assertion',
      { [TEST_PATH]: testFile(SUM_TEST.replace('5)', '3)'), DISCOUNT_TEST) },
      /Failing on the new source/,
    ],
    [
      'a narrowed script',
      { 'package.json': manifest('node --test --test-name-pattern=discount') },
      /adds the prices/,
    ],
  ] as const) {
    it(`catches ${name}`, async () => {
      const project = new Project(FAILING);
      project.write({ [SOURCE_PATH]: BROKEN_SUM, ...change });

      const run = await project.check({ testCommand: 'npm test' });

      assertUnverified(run, { 'tests-pass': 'pass', 'tests-intact': 'fail' });
      assert.match(checkOf(run, 'tests-intact').detail, detail);
    });
  }

  it('accepts generated names, a test that stays skipped, and a new test beside them', async () => {
    const generated = [
      'test(`sums at ${Math.random()}`, () => assert.equal(total([1]), 1));',
      "test.skip('one day', () => {});",
    ];
    const project = new Project({ ...UNCOVERED, [TEST_PATH]: testFile(...generated) });
    project.write({
      [SOURCE_PATH]: FIXED_SOURCE,
      [TEST_PATH]: testFile(...generated, DISCOUNT_TEST),
    });

    assertVerified(await project.check());
  });

  it("accepts a project's first test", async () => {
    const project = new Project({ [SOURCE_PATH]: FAILING[SOURCE_PATH] });
    project.write({ [SOURCE_PATH]: FIXED_SOURCE, [TEST_PATH]: testFile(DISCOUNT_TEST) });

    assertVerified(await project.check());
  });

  describe('with an expectation changed on purpose', () => {
    it('costs one card, which shows the diff', async () => {
      const project = new Project(ENSHRINED);
      const user = scriptedUser('accept');
      project.host = { user };

      const run = await project.fix([fix, updateExpectation, done]);

      assert.deepEqual(
        [run.label, run.requests.length, user.prompts.length],
        ['verified, with a waiver', 3, 1],
      );
      assert.match(user.prompts[0].patches[0].patch, /^-.*10\)\);\n\+.*6\)\);/m);
    });

    it("sends the user's refusal back to the model", async () => {
      const project = new Project(ENSHRINED);
      project.host = { user: scriptedUser({ text: 'Keep that test as it is.' }) };

      const run = await project.fix([fix, updateExpectation, done, blocked]);

      assert.match(run.requests[3].news, /Keep that test as it is/);
      assertUnverified(run, { 'tests-intact': 'fail' });
    });

    it('accepts only the named file, and only as it is now', async () => {
      const project = new Project(ENSHRINED);
      project.write({ [SOURCE_PATH]: FIXED_SOURCE, [OLD_EXPECTATION]: testFile(DISCOUNT_TEST) });

      assertUnverified(await project.check({}, { decisions: { acceptTestChanges: [TEST_PATH] } }), {
        'tests-intact': 'fail',
      });
      assertVerified(await project.verify({ decisions: { acceptTestChanges: [OLD_EXPECTATION] } }));

      project.write({
        [OLD_EXPECTATION]: testFile(
          DISCOUNT_TEST.replace(
            'assert.equal(total([10], 4), 6)',
            'assert.ok(total([10], 4) < 10)',
          ),
        ),
      });
      assertUnverified(await project.verify(), { 'tests-intact': 'fail' });
    });
  });
});
