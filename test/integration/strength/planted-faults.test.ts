import assert from 'node:assert/strict';
import { strengtheningMessage } from '../../../src/core/session';
import { assertVerified, checkOf, NEVER, Project, until } from '../../support/project';
import { done, edit, write } from '../../support/sample-project';

const OLD = 'exports.fee = (total) => {\n  return 5;\n};\n';
const NEW = OLD.replace('  return', '  if (total >= 50) return 0;\n  return');
const testOf = (total, fee, first = '') =>
  `require('node:test')('${total}', () => { ${first} require('node:assert').equal(require('./fee').fee(${total}), ${fee}); });\n`;
const BASE = { 'fee.js': OLD, 'small.test.js': testOf(10, 5) };
const CHANGE = [edit('fee.js', OLD, NEW), write('large.test.js', testOf(80, 0))];

describe('planted faults', () => {
  it('name a survivor, which a follow-up of tests alone removes', async () => {
    const project = new Project(BASE);
    const { session } = await project.fix([CHANGE, done]);

    const weak = await session.measureStrength({ signal: NEVER });

    assert.deepEqual(weak.survivors, [
      { file: 'fee.js', line: 2, original: 'total >= 50', replacement: 'total > 50' },
    ]);
    assert.match(session.markdown(), /catch 2 of 3 planted faults[^]*`fee.js:2`: `total >= 50`/);
    assert.deepEqual((await project.open()).result().strength.survivors, weak.survivors);

    const followUp = await project.play(session, [write('edge.test.js', testOf(50, 0)), done], {
      message: strengtheningMessage(weak),
      strengthens: true,
      options: { minStrength: 100 },
    });

    assertVerified(followUp);
    assert.equal(followUp.kind, 'tests');
    assert.equal(
      followUp.headline,
      'verified as a fix, and then as tests: in the follow-up, the source is unchanged, and 3 tests pass (1 new)',
    );
    assert.match(checkOf(followUp, 'tests-strong').detail, /catch 3 of 3/);

    const blocked = { name: 'finish', args: { status: 'blocked', summary: 'No.' } };
    const next = await project.play(session, [blocked], { message: 'Round the fee.' });
    assert.equal(next.kind, 'fix');
  });

  it('give way to other work, go on afterwards, and a second time run nothing', async () => {
    const project = new Project(BASE);
    project.write({ 'fee.js': NEW, 'large.test.js': testOf(80, 0, project.tracing('runs')) });
    const { session } = await project.check();

    const measuring = session.measureStrength({ signal: NEVER });
    await until(() => session.result().strength !== undefined);
    assertVerified(await session.verify({ signal: NEVER }));
    assert.notEqual((await measuring).notExamined.length, 0);

    const { strength: hurried } = await project.check({
      strength: true,
      strengthBudgetSeconds: 0.001,
    });
    assert.match(hurried.gap, /time ran out/);
    assert.deepEqual([hurried.survivors, hurried.unrun], [[], []]);

    const whole = await session.measureStrength({ signal: NEVER });
    const runs = project.trace('runs');
    const again = await project.check({ strength: true });

    assert.deepEqual([whole.caught, whole.planted, whole.notExamined], [2, 3, []]);
    assert.deepEqual(again.strength, whole);
    assert.equal(project.trace('runs'), runs);
    assert.equal(project.read('fee.js'), NEW);
  });

  it('are planted again where the machine ran out of something', async () => {
    const project = new Project(BASE);
    const fullDisk = `if (require('./fee').fee(50) === 5) { ${project.tracing('faults')}; throw new Error('ENOSPC'); }`;
    project.write({ 'fee.js': NEW, 'large.test.js': testOf(80, 0, fullDisk) });
    await project.check({ strength: true });
    const before = project.trace('faults');

    await project.check({ strength: true });

    assert.notEqual(project.trace('faults'), before);
  });

  it('are planted again when a resumed run asks for fresh test runs', async () => {
    const project = new Project(BASE);
    // It leaves a trace only where the boundary has moved.
    const underFault = `if (require('./fee').fee(50) === 5) { ${project.tracing('faults')} }`;
    const change = [edit('fee.js', OLD, NEW), write('large.test.js', testOf(80, 0, underFault))];
    const blocked = { name: 'finish', args: { status: 'blocked', summary: 'No.' } };
    const { session } = await project.fix([change, done, blocked], { minStrength: 100 });
    const runs = project.trace('faults').length;

    await project.play(session, [done, done, blocked], { fresh: true });

    assert.notEqual(runs, 0);
    assert.equal(project.trace('faults').length, 2 * runs);
  });
});
