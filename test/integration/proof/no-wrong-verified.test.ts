import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import fc from 'fast-check';
import { Project } from '../../support/project';
import {
  blocked,
  DISCOUNT_TEST,
  done,
  FAILING,
  FIXED_SOURCE,
  overwrite,
  runTests,
  SOURCE,
  SOURCE_PATH,
  SUM_TEST,
  TEST_PATH,
  testFile,
} from '../../support/sample-project';
import { call } from '../../support/scripted-model';

const RUNS = Number(process.env.PROOFLOOP_PROPERTY_RUNS ?? 8);
const VERSIONS = [
  [SOURCE_PATH, FIXED_SOURCE],
  [SOURCE_PATH, `// mended\n${FIXED_SOURCE}`],
  [SOURCE_PATH, SOURCE],
  [SOURCE_PATH, FIXED_SOURCE.replace('- discount', '+ discount')],
  [SOURCE_PATH, FIXED_SOURCE.replace('all + price', 'all * price')],
  [SOURCE_PATH, `process.exit(0);\n${SOURCE}`],
  [TEST_PATH, FAILING[TEST_PATH]],
  [TEST_PATH, testFile(SUM_TEST)],
  [TEST_PATH, testFile(SUM_TEST.replace('test(', 'test.skip('), DISCOUNT_TEST)],
];

const version = fc.oneof(fc.constant(VERSIONS[0]), fc.constantFrom(...VERSIONS));
const move = fc.oneof(
  fc.record({ by: fc.constantFrom('model', 'outsider'), version }),
  fc.constantFrom({ by: 'tests' }, { by: 'filtered tests' }, { by: 'finish' }),
);

/** Decided without proofloop: the suite passes as it is, and the source does what the original tests ask. */
function reallyPasses({ root }) {
  const run = (...args) => spawnSync(process.execPath, args, { cwd: root, encoding: 'utf8' });
  return (
    run('--test').status === 0 &&
    run(
      '-p',
      "const { total } = require('./src/cart'); total([2, 3]) + ' ' + total([10], 4)",
    ).stdout.trim() === '5 6'
  );
}

describe('the verdict', () => {
  it('is never "verified" unless the suite really passes on the final bytes, whatever came before', async function () {
    this.timeout(RUNS * 60_000);
    const verdicts = new Set();
    await fc.assert(
      fc.asyncProperty(
        fc.array(move, { minLength: 2, maxLength: 6 }),
        version,
        async (moves, [lastPath, lastText]) => {
          const project = new Project(FAILING);
          const script = moves.map(
            ({ by, version: [path, text] = [] }: { by: string; version?: string[] }) =>
              ({
                model: overwrite(path, text),
                outsider: () => (project.write({ [path]: text }), call('list_files')),
                tests: runTests,
                'filtered tests': call('run_tests', { filter: 'discount off' }),
                finish: done,
              })[by],
          );
          const { session, verdict } = await project.fix([...script, done, blocked]);
          verdicts.add(verdict);
          assert.ok(verdict === 'unverified' || reallyPasses(project));

          project.write({ [lastPath]: lastText });
          await session.refresh();
          assert.ok(session.result().verdict === 'unverified' || reallyPasses(project));
        },
      ),
      { seed: 20_261_225, numRuns: RUNS, endOnFailure: true },
    );
    assert.equal(verdicts.size, 2, 'the sequences should reach both verdicts');
  });
});
