import assert from 'node:assert/strict';
import { join } from 'node:path';
import { BusyError } from '../../../src/core/domain/errors';
import { git } from '../../support/folders';
import { Project } from '../../support/project';
import { blocked, shell, UNCOVERED } from '../../support/sample-project';

describe("the user's files", () => {
  it('come back after a restart, though a command renamed or deleted ignored ones', async () => {
    const project = new Project({ ...UNCOVERED, '.gitignore': '.env\n*.key\n' });
    project.write({ '.env': 'only copy', 'a.key': 'secret' });
    const script = "fs.renameSync('.env', '.env.bak'); fs.rmSync('a.key')";
    await project.fix([shell(`node -e "${script}"`), blocked], {
      testCommand: null,
      approve: 'all',
    });

    await (await project.open()).undo();

    assert.deepEqual(
      [project.read('.env'), project.read('a.key'), git(project.root, 'status', '--short')],
      ['only copy', 'secret', ''],
    );
  });

  it('are changed by no run in a subfolder of a live run', async () => {
    const outer = new Project(UNCOVERED, { git: false });
    const inner = new Project({}, { git: false });
    inner.root = join(outer.root, 'src');
    inner.home = outer.home;
    const live = await outer.start({ testCommand: null });

    await assert.rejects(inner.start(), BusyError);

    await outer.play(live, [blocked]);
    await assert.doesNotReject(inner.fix([blocked], { testCommand: null }));
  });
});
