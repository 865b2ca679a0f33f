import assert from 'node:assert/strict';
import { reportWithoutTests } from '../../../src/core/evidence/run-command';
import { resolveFilter } from '../../../src/core/runners/filter';
import { describeRun } from '../../../src/core/tools/test-results';
import { tempFolder } from '../../support/folders';

const passed = { file: 't.js', name: 'fine', status: 'passed' };
const failed = (name, message = `${name} went badly wrong`) => ({
  file: 't.js',
  name,
  status: 'failed',
  failure: { kind: 'failure', message, signature: message },
});
const reportOf = (tests, output = '') =>
  reportWithoutTests({
    ending: 'exited',
    exitCode: Number(tests.some(({ failure }) => failure)),
    runners: ['node:test'],
    tests,
    output,
  });
const told = (report, circumstances = {}) =>
  describeRun(report, { isFiltered: false, baseline: reportOf([]), ...circumstances }).output;

describe('the results that the model is told', () => {
  const TAP = [
    'TAP version 13',
    '# the total is 1042',
    '# Subtest: a',
    'not ok 1 - a',
    '  ---',
    "  error: 'a went badly wrong'",
    '  ...',
    'Error: a went badly wrong',
    '1..1',
    '# fail 1',
  ].join('\n');

  it('say a failure once, and for a filtered run what else was printed', () => {
    const report = reportOf([failed('a')], TAP);
    const results =
      '0 passed, 1 failed, 0 skipped. Exit status 1.\n\nFAILED `a` (t.js)\na went badly wrong';

    assert.equal(told(report), results);
    assert.equal(
      told(report, { isFiltered: true }),
      `${results}\n\nIt printed:\n# the total is 1042`,
    );
  });

  it('leave whole a printed value that a message has too', () => {
    const message = 'AssertionError: the values differ\n  count: 1';
    const report = reportOf([failed('a', message)], `{\n  count: 1\n}\n${message}`);

    assert.match(told(report, { isFiltered: true }), /printed:\n\{\n {2}count: 1\n\}$/);
  });

  it('do not repeat a failure in the output that explains a gap', () => {
    const report = { ...reportOf([failed('a')], TAP), gap: 'A process crashed.' };

    assert.match(told(report), /wrong\n\nOutput:\n# the total is 1042$/);
  });

  it('say so while the base has not run', () => {
    assert.match(told(reportOf([failed('a')]), { baseline: undefined }), /not known yet/);
  });

  it('show what a passing test printed only for a filtered run', () => {
    const report = reportOf([passed], '1042');

    assert.doesNotMatch(told(report), /1042/);
    assert.match(told(report, { isFiltered: true }), /1042/);
  });

  it("keep of Go's lines for each test only the heading of what was printed", () => {
    const output = [
      '=== RUN   TestQuiet',
      '=== RUN   TestQuiet/part',
      '--- PASS: TestQuiet (0.00s)',
      '    --- PASS: TestQuiet/part (0.00s)',
      '=== RUN   TestLoud',
      'total 1042',
      '--- PASS: TestLoud (0.00s)',
      'testing: warning: no tests to run',
      'PASS',
      'ok  \texample.com/shop/doc\t0.051s [no tests to run]',
    ].join('\n');

    const text = told(reportOf([passed], output), { isFiltered: true });

    assert.match(text, /printed:\n=== RUN {3}TestLoud\ntotal 1042$/);
  });

  it('give a message once for all the tests that have it', () => {
    const report = reportOf([failed('a', 'no database'), failed('b', 'no database')]);

    assert.match(told(report), /\n\nFAILED `a` \(t\.js\)\nFAILED `b` \(t\.js\)\nno database$/);
  });

  it('put new failures first, and mark those that the base has in the same way', () => {
    const old = [...'abcdefghi'].map((name) => failed(name));
    const baseline = reportOf([...old, failed('z', 'another reason')]);

    const text = told(reportOf([...old, failed('z')]), { baseline });

    assert.match(text, /status 1\.\n\nFAILED `z` \(t\.js\)\n.*\n\nFAILED `a` .*at the base too/);
    assert.match(text, /2 more failed, 2 of them at the base too\.$/);
  });
});

describe('a filter', () => {
  const [A, B, SPACED] = ['test/a.test.js', 'test/b.test.js', 'test/my c.test.js'];
  for (const [filter, files, name] of [
    [`${A} ${B}`, [A, B]],
    [`./${A}, b.test`, [A, B]],
    [`${A}\n${SPACED}`, [A, SPACED]],
    [SPACED, [SPACED]],
    [`${A}::adds one, or two`, [A], 'adds one, or two'],
    [`${A}::x ${B}::y`, [A, B]],
    ['a test', undefined, 'a test'],
    ['test::adds', undefined, 'test::adds'],
  ]) {
    it(`reads ${JSON.stringify(filter)}`, async () => {
      const root = tempFolder({ [A]: '', [B]: '', [SPACED]: '' });

      const narrowing = await resolveFilter({ root, filter });

      assert.deepEqual([narrowing.only?.files, narrowing.filter], [files, name]);
    });
  }
});
