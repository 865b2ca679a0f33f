import assert from 'node:assert/strict';
import {
  appendFileSync,
  cpSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { BusyError } from '../../../src/core/domain/errors';
import { Store } from '../../../src/core/journal';
import { format1EnvironmentKey } from '../../../src/core/project';
import { listRuns } from '../../../src/core/session';
import { openHandle } from '../../../src/core/session/workspace-handle';
import { prune } from '../../../src/core/session/prune';
import { commitAll, PROJECT_ROOT } from '../../support/folders';
import { assertVerified, Project } from '../../support/project';
import {
  blocked,
  done,
  FAILING,
  fix,
  read,
  SOURCE,
  SOURCE_PATH,
  write,
} from '../../support/sample-project';

const untested = { testCommand: null };

function withStoredRun(format) {
  const fixture = join(PROJECT_ROOT, 'test/fixtures/stored-runs', format);
  const project = new Project(JSON.parse(readFileSync(join(fixture, 'workspace.json'), 'utf8')), {
    git: false,
  });
  const { folder } = new Store(project.home, project.root);
  mkdirSync(folder, { recursive: true });
  cpSync(join(fixture, 'store'), folder, { recursive: true });
  return { project, folder };
}

describe('the store', () => {
  it('is readable by its owner alone', async function () {
    if (process.platform === 'win32') this.skip();
    const project = new Project(FAILING);
    await project.fix([blocked], untested);

    assert.deepEqual(
      [
        statSync(project.journals()[0]).mode & 0o077,
        statSync(join(project.home, 'workspaces')).mode & 0o077,
      ],
      [0, 0],
    );
  });

  it('stays out of the snapshots of a workspace that holds it', async () => {
    const project = new Project(FAILING);
    project.home = join(project.root, 'state');

    assertVerified(await project.fix([fix, done]));
    assert.deepEqual((await project.check()).changedFiles, [SOURCE_PATH]);
  });

  it('allows one live run a workspace', async () => {
    const project = new Project(FAILING);
    const first = await project.start(untested);

    await assert.rejects(project.start(untested), BusyError);
    await project.play(first, [blocked]);
    assert.equal((await project.fix([blocked], untested)).stopReason, 'blocked');
  });

  it('lets a session catch up with what another wrote to its run', async () => {
    const project = new Project(FAILING);
    const { session } = await project.fix([blocked], untested);
    await project.resume([fix, blocked]);

    assert.deepEqual((await session.undo()).restored, [SOURCE_PATH]);
  });

  it('refuses a journal of a newer format, or a damaged one, and leaves it as it is', async () => {
    const project = new Project(FAILING);
    await project.fix([read('README.md'), blocked], untested);
    const [path] = project.journals();
    const whole = readFileSync(path, 'utf8');

    for (const [text, cause] of [
      [whole.replace(/"format":\d+/, '"format":99'), /newer proofloop \(format 99/],
      [whole.replace('"type":"replied"', '"type":"rep'), /Line \d+ .* is damaged/],
    ] as const) {
      writeFileSync(path, text);
      await assert.rejects(project.open(), cause);
      assert.equal((await listRuns(project.fullHost, project.root))[0].outcome, 'unreadable');
      assert.equal(readFileSync(path, 'utf8'), text);
    }
  });

  it('lists a run whose cached listing is from before outcomes', async () => {
    const project = new Project(FAILING);
    await project.fix([blocked], untested);
    const [listing] = await listRuns(project.fullHost, project.root);
    const path = join(project.journals()[0], '..', 'listing.json');
    const cached = JSON.parse(readFileSync(path, 'utf8'));
    delete cached.listing.outcome;
    writeFileSync(path, JSON.stringify(cached));

    assert.equal(listing.outcome, 'unverified');
    assert.deepEqual(await listRuns(project.fullHost, project.root), [listing]);
  });

  it('drops a torn last line', async () => {
    const project = new Project(FAILING);
    await project.fix([fix, blocked], untested);
    appendFileSync(project.journals()[0], '{"type":"repl');

    await project.resume([blocked]);

    assert.equal((await project.open()).state.turns.length, 3);
  });

  it('prunes the oldest runs, but never one that awaits review', async () => {
    const project = new Project(FAILING);
    await project.fix([write('committed.js', ''), blocked], untested);
    commitAll(project.root);
    const awaiting = await project.fix([fix, blocked], untested);
    await project.fix([blocked], untested);
    const { session: latest } = await project.fix([blocked], untested);

    await prune(
      { ...(await openHandle(project.fullHost, project.root)), log: { state: latest.state } },
      { storedRuns: 2, storeBytes: 1 },
    );

    assert.deepEqual(
      (await listRuns(project.fullHost, project.root)).map(({ id }) => id),
      [latest.state.id, awaiting.runId],
    );
    await (await project.open(awaiting.runId)).undo();
    assert.equal(project.read(SOURCE_PATH), SOURCE);
  });

  it('keeps the verdict of a run of format 1 until a package is installed', async () => {
    const { project, folder } = withStoredRun('format-1');
    // The stored key names the Node of the machine that made it.
    const [id] = readdirSync(join(folder, 'runs'));
    const journal = join(folder, 'runs', id, 'journal.jsonl');
    const text = readFileSync(journal, 'utf8');
    const storedKey = /"environment":\{"key":"(\w+)"/.exec(text)[1];
    writeFileSync(journal, text.replaceAll(storedKey, await format1EnvironmentKey(project.root)));

    const session = await project.open();
    await session.refresh();
    assertVerified(session.result());

    project.write({ 'node_modules/left/package.json': '{}' });
    await session.refresh();
    assert.equal(session.result().outcome, 'stale');
  });

  // Each folder was written by the release that brought its format. Never change one: add another.
  for (const format of readdirSync(join(PROJECT_ROOT, 'test/fixtures/stored-runs'))) {
    it(`opens, shows, verifies, resumes and undoes a run stored in ${format}`, async () => {
      const { project } = withStoredRun(format);

      const session = await project.open();
      assert.deepEqual(
        [session.result().verdict, session.result().changedFiles],
        ['verified', [SOURCE_PATH, 'test/discount.test.js']],
      );
      assert.match((await session.turn(1)).calls[0].output, /return sum;/);
      assertVerified(await project.verify({ fresh: true }));
      assertVerified(await project.resume([done]));
      await (await project.open()).undo();
      assert.deepEqual(
        [project.read(SOURCE_PATH), project.read('test/discount.test.js')],
        [SOURCE, null],
      );
    });
  }
});
