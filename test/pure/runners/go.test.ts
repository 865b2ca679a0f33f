import assert from 'node:assert/strict';
import { join } from 'node:path';
import { goSteps } from '../../../src/core/runners/go/arguments';
import { planGoRun } from '../../../src/core/runners/go/plan';
import { findTests } from '../../../src/core/runners/go/test-files';
import { tempFolder } from '../../support/folders';

const goFile = (body) => `package calc\n${body}\n`;
const TEST_A = 'func TestA(t *testing.T) {}';
const BROKEN = 'var s = (\nfunc TestHidden(t *testing.T) {';

describe('narrowing a go test command', () => {
  const wanted = { folder: join('/m', 'a'), moduleFolder: '/m', importPath: 'x/a' };
  const steps = (command) =>
    goSteps(command.split(' '), '/m', { packages: [wanted] })?.map((step) => step.join(' '));

  it('keeps the flags around the packages, and -C first', () => {
    assert.deepEqual(steps('test -C a -tags b -race . -update'), [
      'test -C a -json -count=1 -tags b -race x/a -update',
    ]);
  });

  it('never adds a package that the command leaves out', () => {
    assert.deepEqual(
      [steps('test ./b/... x/ab'), steps('test'), steps('vet ./...')],
      [[], [], undefined],
    );
  });
});

describe('the -run flag for a Go test file', () => {
  const cases = {
    'names its tests, however they are laid out': [
      `  ${TEST_A}; func\nExampleB () {}\nfunc TestMain(m *testing.M) {}`,
      '^(TestA|ExampleB)$',
    ],
    'is left out for a helper': ['func helper() {}', undefined],
    'is left out for a suite': [`${TEST_A}\nfunc (s *Suite) TestB() {}`, undefined],
    'is left out if the file does not parse': [`${TEST_A}\n${BROKEN}`, undefined],
  };
  for (const [behaviour, [body, run]] of Object.entries(cases)) {
    it(behaviour, async () => {
      const root = tempFolder({ 'go.mod': 'module x\n', 'a_test.go': goFile(body) });

      const plan = await planGoRun({ root, only: { files: ['a_test.go'] } });

      assert.deepEqual([plan.packages[0].importPath, plan.run], ['x', run]);
    });
  }
});

describe('the file of a Go test', () => {
  async function declarationOf(test, bodies) {
    const folder = tempFolder({ 'a_test.go': goFile(bodies[0]), 'b_test.go': goFile(bodies[1]) });
    const { file, line } = (await findTests(folder, [test])).declarationOf(test);
    return [file.slice(folder.length + 1), line];
  }

  it('is not one that has its text in a comment or a string', async () => {
    const quoting = `/*\n${TEST_A}\n*/\nvar s = \`\n${TEST_A}\n\``;

    assert.deepEqual(await declarationOf('TestA/case', [quoting, TEST_A]), ['b_test.go', 2]);
  });

  it("is that of a suite's method, not of the function that starts it", async () => {
    const bodies = [TEST_A, 'func (s *Suite) TestB() {}'];

    assert.deepEqual(await declarationOf('TestA/TestB', bodies), ['b_test.go', 2]);
  });

  it('may be one that does not parse', async () => {
    const [file] = await declarationOf('TestHidden', [TEST_A, BROKEN]);

    assert.equal(file, 'b_test.go');
  });
});
