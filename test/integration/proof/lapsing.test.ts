// Evidence, approvals and waivers hold for what they were given for, and no longer.
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { writeFiles } from '../../support/folders';
import { assertUnverified, assertVerified, checkOf, Project } from '../../support/project';
import {
  done,
  edit,
  FAILING,
  fix,
  FIXED_SOURCE,
  SOURCE_PATH,
  testFile,
} from '../../support/sample-project';

describe('what was given once', () => {
  it('lapses for a standing approval once there is a scope', async () => {
    const project = new Project(FAILING);
    assertVerified(
      await project.fix([fix, edit('package.json', '1.0.0', '1.0.1'), done], { approve: 'all' }),
    );

    assertUnverified(await project.verify({ options: { scope: ['src'] } }), {
      'diff-in-scope': 'fail',
    });
  });

  it('lapses for a package when a file that it imports from elsewhere in the repository changes', async () => {
    const inPackage = Object.entries({
      ...FAILING,
      'test/rate.test.js': testFile("test('has a rate', () => assert.ok(require('../../rate')));"),
    });
    const project = new Project({
      'rate.js': 'module.exports = 1;',
      ...Object.fromEntries(inPackage.map(([path, text]) => [`cart/${path}`, text])),
    });
    const top = project.root;
    project.root = join(top, 'cart');
    project.write({ [SOURCE_PATH]: FIXED_SOURCE });
    assertVerified(await project.check());

    writeFiles(top, { 'rate.js': 'module.exports = 0;' });

    assertUnverified(await project.check(), { 'tests-pass': 'fail' });
  });

  it('is never had from a suite that rewrites a tracked fixture each time, and that is left to the user', async () => {
    const stamping = testFile(
      "test('stamps', () => require('node:fs').writeFileSync(__dirname + '/fixtures/want.log', String(Math.random())));",
    );
    const run = await new Project({
      ...FAILING,
      'test/fixtures/want.log': '',
      'test/stamp.test.js': stamping,
    }).fix([fix, done]);

    assert.deepEqual([run.stopReason, run.requests.length], ['needs-user', 2]);
    assert.match(
      checkOf(run, 'tests-pass').detail,
      /Files changed while it ran: `test\/fixtures\/want\.log`/,
    );
  });
});
