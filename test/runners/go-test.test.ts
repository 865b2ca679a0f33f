import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { findTestCommand } from '../../src/core/runners';
import { tempFolder } from '../support/folders';
import { describeWith, outcomes, runIn, succeeds } from '../support/toolchains';

const GO_TEST = 'go test ./...';
const goFile = (body, ...imports) =>
  `package calc\n${['testing', ...imports].map((name) => `import "${name}"\n`).join('')}${body}\n`;
const project = (files = {}) =>
  tempFolder({
    'go.mod': 'module example.com/calc\n\ngo 1.20\n',
    'a_test.go': goFile(
      'func TestTable(t *testing.T) {\nt.Run("is good", func(t *testing.T) {})\nt.Run("bad", func(t *testing.T) { t.Error("got 1") })\n}\nfunc TestSkip(t *testing.T) { t.Skip() }',
    ),
    'b_test.go': goFile('func TestB(t *testing.T) {}'),
    ...files,
  });
const IN_A = [
  'a_test.go: TestSkip: skipped',
  'a_test.go: TestTable/bad: failure',
  'a_test.go: TestTable/is_good: passed',
  'a_test.go: TestTable: failure',
];
const IN_B = 'b_test.go: TestB: passed';

describeWith(
  'go test',
  () => succeeds('go', 'version'),
  () => {
    it('is found, and reports tests and subtests with their files', async () => {
      const root = project({
        'sub/b_test.go': goFile('func TestB(t *testing.T) {}'),
        'empty/e.go': 'package empty\n',
      });

      const report = await runIn(root, (await findTestCommand(root)).command);

      assert.deepEqual(
        [outcomes(report), report.gap, report.errors],
        [[...IN_A, IN_B, `sub/${IN_B}`], undefined, []],
      );
      assert.deepEqual(report.tests.find(({ name }) => name === 'TestTable/bad').failure.location, {
        file: 'a_test.go',
        line: 5,
      });
      assert.match(report.output, /--- FAIL: TestTable\/bad/);
    });

    it('never takes a result from the test cache', async () => {
      const log = join(tempFolder(), 'runs');
      const append = `f, _ := syscall.Open(${JSON.stringify(log)}, syscall.O_WRONLY|syscall.O_CREAT|syscall.O_APPEND, 0600); syscall.Write(f, []byte("."))`;
      const root = project({
        'a_test.go': goFile(`func TestA(t *testing.T) { ${append} }`, 'syscall'),
      });

      await runIn(root, GO_TEST);
      await runIn(root, GO_TEST);

      assert.equal(readFileSync(log, 'utf8'), '..');
    });

    it('reports a build error, a panic and the gap that it leaves, and runs the other packages', async () => {
      const root = project({
        'broken/a_test.go': goFile('func TestNew(t *testing.T) { New() }'),
        'panics/a_test.go': goFile(
          'func TestEmpty(t *testing.T) { var none []int; _ = none[0] }\nfunc TestHidden(t *testing.T) {}',
        ),
      });

      const report = await runIn(root, GO_TEST);

      assert.deepEqual(outcomes(report), [...IN_A, IN_B, 'panics/a_test.go: TestEmpty: failure']);
      assert.deepEqual(
        report.errors.map(({ file, failure }) => [file, failure.kind]),
        [['broken/a_test.go', 'missing-symbol']],
      );
      assert.match(
        report.tests.find(({ name }) => name === 'TestEmpty').failure.signature,
        /^panic: runtime error: index out of range[^/]*$/,
      );
      assert.match(report.gap, /calc\/panics ended early/);
    });

    it('has a gap when TestMain exits without running the tests, and believes failures over its status', async () => {
      const main = (body) =>
        project({
          'main_test.go': goFile(`func TestMain(m *testing.M) { ${body}; os.Exit(0) }`, 'os'),
        });

      const [skipping, lying] = [
        await runIn(main(''), GO_TEST),
        await runIn(main('m.Run()'), GO_TEST),
      ];

      assert.deepEqual([skipping.exitCode, skipping.tests], [0, []]);
      assert.match(skipping.gap, /ended early/);
      assert.deepEqual(outcomes(lying), [...IN_A, IN_B]);
    });

    it('has a gap after -failfast', async () => {
      assert.match((await runIn(project(), 'go test -failfast')).gap, /first failure/);
    });

    it('narrows to packages, files and names behind make and a pipe', async () => {
      const root = project({
        'sub/a_test.go': 'does not compile',
        Makefile: 'test:\n\tgo version\n\tgo test -timeout 1m ./... | tail -1\n',
      });
      const narrowed = (only) => runIn(root, 'make test', { only });

      const [byFile, byName, none] = [
        await narrowed({ files: ['a_test.go'] }),
        await narrowed({ files: ['a_test.go'], names: ['TestSkip'] }),
        await narrowed({ files: ['absent_test.go'] }),
      ];

      assert.deepEqual([outcomes(byFile), byFile.errors, byFile.gap], [IN_A, [], undefined]);
      assert.deepEqual([outcomes(byName), none.tests, none.gap], [[IN_A[0]], [], undefined]);
    });

    it('takes a filter as text', async () => {
      const root = project();

      assert.deepEqual(outcomes(await runIn(root, GO_TEST, { filter: 'table/is good' })), [
        IN_A[2],
        'a_test.go: TestTable: passed',
      ]);
      assert.deepEqual(outcomes(await runIn(root, GO_TEST, { filter: '.*|$(touch x)' })), []);
      assert.ok(!readdirSync(root).includes('x'));
    });

    it('calls a module that is not downloaded a set-up fault', async () => {
      const root = project({
        'go.mod': 'module example.com/calc\n\ngo 1.20\nrequire example.com/absent v1.0.0\n',
        'dep.go': 'package calc\nimport _ "example.com/absent"\n',
      });

      assert.equal((await runIn(root, `GOPROXY=off ${GO_TEST}`)).ending, 'setup-fault');
    });
  },
);
