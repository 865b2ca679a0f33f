import assert from 'node:assert/strict';
import { assertUnverified, assertVerified, Project, scriptedUser } from '../../support/project';
import {
  blocked,
  done,
  edit,
  FAILING,
  fix,
  FIXED_SOURCE,
  read,
  shell,
  SOURCE,
  SOURCE_PATH,
  write,
} from '../../support/sample-project';
import { call, raw } from '../../support/scripted-model';

const notes = (text) => call('update_notes', { confirmed: [text], open: [], next: [] });

describe('going back to a turn', () => {
  it('gives the model that turn and the new message, and counts what was left', async () => {
    const project = new Project(FAILING);
    project.host = { user: scriptedUser('allow') };
    const wrong = edit(SOURCE_PATH, 'return sum;', 'return 6;');
    const first = await project.fix([
      [read(SOURCE_PATH), notes('early')],
      [wrong, read('README.md'), notes('late'), shell('echo made > made.txt')],
      blocked,
    ]);

    const back = await (await project.open()).goBack(1);
    const afterBack = [project.read(SOURCE_PATH), project.read('made.txt')];
    const second = await project.resume([write('README.md', 'Unseen.\n'), fix, done], {
      message: 'Subtract it.',
    });

    assert.deepEqual(afterBack, [SOURCE, null]);
    assert.deepEqual([back.leftTurns, back.commands], [[2, 3], ['echo made > made.txt']]);
    const [sent, earlier] = [second.requests[0].body.messages, first.requests[1].body.messages];
    assert.deepEqual(sent.slice(0, earlier.length), earlier);
    assert.match(second.requests[0].news, /stands: `echo made > made.txt`\s+Subtract it\.$/);
    assert.doesNotMatch(second.requests[0].text, /return 6|these files changed/);
    assert.match(second.requests[1].news, /you have not read it/);
    assertVerified(second);
    assert.deepEqual([second.counts.turns, second.changedFiles], [6, [SOURCE_PATH]]);
    assert.deepEqual(second.session.state.notes.confirmed, ['early']);
    await assert.rejects(second.session.redo(), /go back to that turn/);
  });

  it('brings back a verdict with its base, and leaves it behind again', async () => {
    const project = new Project(FAILING);
    await project.fix([fix, done]);
    const followUp = await project.resume([write('src/more.js', 'exports.more = 1;\n'), blocked], {
      message: 'Add more.',
      options: { kind: 'feature' },
    });
    const { session } = followUp;

    await session.goBack(2);
    const atVerdict = session.result();
    await session.redo();
    const redone = [
      session.result().kind,
      session.result().stopReason,
      project.read('src/more.js'),
    ];
    await session.goBack(2);
    const idle = await project.resume([done], { message: 'Another bug.' });
    await idle.session.goBack(1);

    assertVerified(atVerdict);
    assert.deepEqual(redone, ['feature', 'blocked', 'exports.more = 1;\n']);
    assertUnverified(idle, { 'fix-proven': 'fail' });
    assertUnverified(idle.session.result());
    assertVerified(await project.verify());
  });

  it('takes back a follow-up that got no reply', async () => {
    const project = new Project(FAILING);
    await project.fix([fix, done]);
    const stop = new AbortController();
    const { session } = await project.resume([raw(() => stop.abort())], {
      message: 'Sent by mistake.',
      signal: stop.signal,
    });

    await session.goBack(2);

    assertVerified(session.result());
    assert.doesNotMatch(JSON.stringify(session.state.main.items), /by mistake/);
  });

  it('is undo --to-turn on the command line, and keeps what the user wrote', async () => {
    const project = new Project(FAILING);
    await project.fix([fix, write('src/more.js', 'one\n'), write('src/most.js', 'two\n'), blocked]);
    project.write({ 'src/most.js': 'mine\n' });

    const wrong = await project.cli('undo', '--to-turn', '9');
    const back = await project.cli('undo', '--to-turn', '1');
    const shown = await project.cli('show');
    const files = [SOURCE_PATH, 'src/more.js', 'src/most.js'].map((path) => project.read(path));
    const redo = await project.cli('redo', '--json');

    assert.deepEqual([wrong.status, back.status, redo.status], [2, 1, 0]);
    assert.match(wrong.stderr, /no turn 9: it has 4 turns/);
    assert.match(back.stdout, /src\/most.js was left as it is[^]*after turn 1[^]*resume --message/);
    assert.match(shown.stdout, /^Turn 1\n[^]*^left ┆ Turn 2\n[^]*You went back to turn 1/m);
    assert.deepEqual(files, [FIXED_SOURCE, null, 'mine\n']);
    assert.deepEqual([redo.result.turn, project.read('src/more.js')], [4, 'one\n']);
  });
});
