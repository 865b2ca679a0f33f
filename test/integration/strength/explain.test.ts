import assert from 'node:assert/strict';
import { commitAll } from '../../support/folders';
import { assertVerified, NEVER, Project, until } from '../../support/project';
import { DISCOUNT_TEST, done, read, SUM_TEST, testFile, write } from '../../support/sample-project';
import { describeWith, succeeds } from '../../support/toolchains';

/** A file of parts that lie far enough apart to be hunks of their own. */
const spaced = (comment, ...parts) =>
  `${parts.map((part, index) => `${comment} part ${index}\n${part}\n`).join('')}`;
const cart = (...parts) => ({
  'src/cart.js': spaced('//', ...parts, 'module.exports = { total };'),
});
const totalWith = (expression) => `const total = (prices, off = 0) => ${expression};`;
const SUM = 'prices.reduce((all, price) => all + price, 0)';
const TESTS = { 'test/cart.test.js': testFile(SUM_TEST) };
const PROOF = { 'test/discount.test.js': testFile(DISCOUNT_TEST) };

async function explained(base, change, options = {}) {
  const project = new Project(base);
  project.write(change);
  return explainedAfter(project, await project.check(options));
}

/** As `explained`, for a change that a model makes. */
async function fixedAndExplained(base, change) {
  const project = new Project(base);
  const writes = Object.entries(change).map(([path, text]) => write(path, text));
  return explainedAfter(project, await project.fix([read('src/cart.js'), writes, done]));
}

async function explainedAfter(project, { session, ...result }) {
  assertVerified(result);
  const explanation = await session.explain({ signal: NEVER });
  return { project, session, explanation, labels: explanation.hunks.map(({ label }) => label) };
}

describe('hunk labels', () => {
  it('part the fix, its helper and an unrelated change, and undoing the last leaves the change verified', async () => {
    const needed = ['const less = (a, b) => a - b;', totalWith(`less(${SUM}, off)`)];
    const { project, session, explanation } = await fixedAndExplained(
      { ...TESTS, ...cart('', totalWith(SUM), 'const tax = 1;') },
      { ...PROOF, ...cart(...needed, 'const tax = 2;') },
    );

    assert.deepEqual(
      explanation.hunks.map(({ line, label, tests }) => [line, label, tests]),
      [
        [2, 'needed-to-build', []],
        [4, 'needed', ['takes the discount off']],
        [6, 'not-needed', []],
      ],
    );
    assert.match(
      session.markdown(),
      /`src\/cart\.js:6`: not needed by the proof \(untested, not wrong\)/,
    );

    const { undone, result } = await session.undoUnneeded({ signal: NEVER });
    assert.deepEqual(
      [undone, result.verdict, project.read('src/cart.js')],
      [1, 'verified', cart(...needed, 'const tax = 1;')['src/cart.js']],
    );
  });

  it("offer to undo only the run's pending hunks, and do so only once that is confirmed", async () => {
    const fixed = totalWith(`${SUM} - off`);
    const { project, session } = await fixedAndExplained(
      { ...TESTS, ...cart('// old', totalWith(SUM), '// old', '// old') },
      { ...PROOF, ...cart('// kept', fixed, '// spare', '// old') },
    );
    const [first] = (await session.review())[0].hunks;
    await session.keep({ files: [{ path: 'src/cart.js', hunks: [first.id] }] });
    project.write({ ...cart('// kept', fixed, '// spare', '// mine'), 'notes/todo.md': 'mine\n' });
    await session.verify({ signal: NEVER });

    let offered;
    const confirm = async ({ taken }) => {
      offered = taken.map(({ path, line }) => `${path}:${line}`);
      return false;
    };
    const { undone } = await session.undoUnneeded({ signal: NEVER, confirm });

    assert.deepEqual([offered, undone], [['src/cart.js:6'], 0]);
    assert.match(project.read('src/cart.js'), /spare/);
  });

  it('keep one of two hunks that are each spare alone', async () => {
    const total = totalWith(`${SUM} - (first || second ? off : 0)`);
    const flags = (value) => cart(`const first = ${value};`, `const second = ${value};`, total);
    const { session, labels } = await fixedAndExplained(
      { ...TESTS, ...flags(false) },
      { ...PROOF, ...flags(true) },
    );

    const { undone, kept, result } = await session.undoUnneeded({ signal: NEVER });

    assert.deepEqual(
      [labels, undone, kept, result.verdict],
      [['not-needed', 'not-needed'], 1, 1, 'verified'],
    );
  });

  it('run only the proving tests, nothing for a comment, and nothing a second time', async () => {
    const project = new Project({ ...TESTS, ...cart('// old', totalWith(SUM), 'const tax = 1;') });
    project.write({ 'test/cart.test.js': testFile(SUM_TEST, project.tracing('other')) });
    commitAll(project.root);
    project.write({
      'test/discount.test.js': testFile(DISCOUNT_TEST, project.tracing('proof')),
      ...cart('// new', totalWith(`${SUM} - off`), 'const tax = 2;'),
    });
    await project.check();
    const before = [project.trace('other'), project.trace('proof')];

    for (let time = 0; time < 2; time++) await (await project.open()).explain({ signal: NEVER });

    // One run shows that the proving test passes on its own, and two are for the hunks with code.
    assert.deepEqual(
      [project.trace('other'), project.trace('proof')],
      [before[0], `${before[1]}...`],
    );
  });

  it('give way to another operation, and leave what they did not reach "not examined"', async () => {
    const project = new Project({ ...TESTS, ...cart('let hangs = true;', totalWith(SUM)) });
    const hang = `if (hangs && off) { ${project.tracing('hanging')} for (;;); }`;
    project.write({
      ...PROOF,
      ...cart(
        'let hangs = false;',
        `function total(prices, off = 0) { ${hang} return ${SUM} - off; }`,
      ),
    });
    const { session } = await project.check();

    const explaining = session.explain({ signal: NEVER });
    await until(() => project.trace('hanging'));

    assertVerified(await session.verify({ signal: NEVER }));
    assert.deepEqual(
      (await explaining).hunks.map(({ label }) => label),
      ['not-examined', 'not-examined'],
    );
  });

  it('come with a hint at each special case', async () => {
    const project = new Project({ ...TESTS, ...cart(totalWith(SUM)) });
    project.write({
      'test/discount.test.js': testFile(
        "test('takes 37 off', () => assert.equal(total([50], 37), 13));",
      ),
      ...cart(totalWith(`off === 37 ? 1 + 12 : ${SUM}`)),
    });
    const { session } = await project.check();

    const explanation = await session.explain({ signal: AbortSignal.abort() });

    assert.deepEqual(explanation.hints, [
      { file: 'src/cart.js', line: 2, literal: '37', testFile: 'test/discount.test.js' },
    ]);
  });
});

describeWith(
  'hunk labels under pytest',
  () => succeeds('python3', '-m', 'pytest', '--version'),
  () => {
    it('part the import, the fix and an unrelated change', async () => {
      const calc = (...parts) => ({ 'calc.py': spaced('#', ...parts) });
      const base = {
        'pytest.ini': '[pytest]\npythonpath = .\n',
        ...calc('', 'def down(n): return int(n)', 'LIMIT = 1'),
      };
      const change = {
        ...calc('import math', 'def down(n): return math.floor(n)', 'LIMIT = 2'),
        'test_calc.py': 'from calc import down\ndef test_negative(): assert down(-1.5) == -2\n',
      };

      assert.deepEqual((await explained(base, change, { testCommand: undefined })).labels, [
        'needed-to-build',
        'needed',
        'not-needed',
      ]);
    });
  },
);

describeWith(
  'hunk labels under go test',
  () => succeeds('go', 'version'),
  () => {
    it('part the helper, the fix and an unrelated change', async () => {
      const calc = (...parts) => ({ 'calc.go': `package calc\n${spaced('//', ...parts)}` });
      const test =
        'package calc\nimport "testing"\nfunc TestTop(t *testing.T) { if Clamp(9, 5) != 5 { t.Fatal("too large") } }\n';
      const base = {
        'go.mod': 'module calc\n\ngo 1.18\n',
        ...calc('', 'func Clamp(n, top int) int { return n }', 'const Limit = 1'),
      };
      const change = {
        ...calc(
          'func least(a, b int) int { if a < b { return a }; return b }',
          'func Clamp(n, top int) int { return least(n, top) }',
          'const Limit = 2',
        ),
        'calc_test.go': test,
      };

      assert.deepEqual((await explained(base, change, { testCommand: undefined })).labels, [
        'needed-to-build',
        'needed',
        'not-needed',
      ]);
    });
  },
);
