import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import fc from 'fast-check';
import { assertVerified, checkOf, Project } from '../../support/project';
import {
  done,
  edit,
  FAILING,
  fix,
  FIXED_SOURCE,
  runTests,
  shell,
  SOURCE_PATH,
  TASK,
} from '../../support/sample-project';

const KILLS = Number(process.env.PROOFLOOP_KILLS ?? 4);
const MARKS = ['one', 'two', 'three'];
/** About as many lines as a whole run prints. */
const EVENTS = 50;

/** A scripted model that trusts what it is told: it does a step again only if the result says that it did not happen. */
function trustingModel(steps) {
  return [
    ({ results }) =>
      steps[
        results.filter((result) => !/before this call ran|Not written|^Not run/.test(result)).length
      ] ?? done,
  ];
}

describe('a run that is killed at a random point and resumed', () => {
  const points = fc.sample(
    fc.record({
      event: fc.noBias(fc.integer({ min: 1, max: EVENTS })),
      laterMs: fc.noBias(fc.nat(40)),
    }),
    { seed: 5, numRuns: KILLS },
  );

  for (const [index, { event, laterMs }] of points.entries()) {
    it(`loses and repeats nothing (${index + 1}: ${laterMs} ms after event ${event})`, async () => {
      const project = new Project({ ...FAILING, 'marks.txt': 'END\n' });
      const script = join(project.traces, 'send.js');
      writeFileSync(script, project.tracing('mail', 'process.argv[2]'));
      // Each of these edits would apply a second time.
      const [first, second, third] = MARKS.map((mark) => edit('marks.txt', 'END', `${mark}\nEND`));
      const model = trustingModel([
        first,
        shell(`node "${script}" a`),
        fix,
        second,
        runTests,
        shell(`node "${script}" b`),
        third,
      ]);

      const { child, ended } = await project.spawnWithModel(
        model,
        ['fix', TASK, '--json', '--approve', 'all', '--test-command', 'node --test'],
        {
          onStdout: (soFar) =>
            soFar.split('\n').length > event &&
            void sleep(laterMs).then(() => child.kill('SIGKILL')),
        },
      );
      await ended;
      const run = await project.resume(model);

      assert.deepEqual(
        [project.read('marks.txt'), project.read(SOURCE_PATH)],
        [`${MARKS.join('\n')}\nEND\n`, FIXED_SOURCE],
      );
      assert.deepEqual(run.changedFiles, ['marks.txt', SOURCE_PATH]);
      const unknown = checkOf(run, 'no-unknown-actions').status === 'fail';
      assert.match(project.trace('mail'), unknown ? /^(ab|a|b)$/ : /^ab$/);
      assert.equal(run.verdict, unknown ? 'unverified' : 'verified');
      if (unknown) assertVerified(await project.verify({ decisions: { settle: 'done' } }));
    });
  }
});
