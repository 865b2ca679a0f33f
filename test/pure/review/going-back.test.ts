import assert from 'node:assert/strict';
import { unknownActions } from '../../../src/core/checks';
import { restate } from '../../../src/core/context/restatement';
import { changedFiles, leftTurns } from '../../../src/core/state';
import { Killed, MemoryReview } from '../../support/memory-review';

const usage = { inputTokens: 7, outputTokens: 0 };
const environment = { key: 'installed', versions: {} };
const stopped = (reason, verified = undefined) => ({
  type: 'stopped',
  stop: { reason, detail: '' },
  verified,
});
const said = (text) => ({ type: 'message', from: 'user', text });
const asked = { type: 'request-sent', purpose: 'turn', model: 'scripted', items: 0 };
const textsOf = ({ state }) => state.main.items.map(({ text }) => text);
const leftOf = ({ state }) => leftTurns(state).map(({ number }) => number);

function afterTurns(...versions) {
  const world = new MemoryReview({ a: 'one\nx\ny\nz\n' });
  for (const files of versions) {
    world.record(asked);
    world.byTool(files);
  }
  return world;
}

describe('going back to a turn', () => {
  const TWO = { a: 'two\nx\ny\nz\n' };
  const THREE = { a: 'three\nx\ny\nz\n', b: 'new\n' };

  it("leaves that turn's hunks under review, beside the user's line", async () => {
    const world = afterTurns(TWO, THREE);
    world.write('a', 'three\nmine\nx\ny\nz\n');

    await world.goBack(1);

    assert.deepEqual(world.files, { a: 'two\nmine\nx\ny\nz\n' });
    assert.deepEqual([changedFiles(world.state), leftOf(world)], [['a'], [2]]);
    await world.undo();
    assert.deepEqual(world.files, { a: 'one\nmine\nx\ny\nz\n' });
  });

  it('names what was kept, and what a command changed', async () => {
    const world = afterTurns(TWO, THREE);
    await world.keep({ files: [{ path: 'b' }] });
    world.byCommand({ c: 'whose?\n' });

    const { taken } = await world.goBack(1);

    assert.deepEqual(
      taken.map(({ path, owner, kept }) => `${path} ${owner} ${kept}`),
      ['a run false', 'b run true', 'c unknown false'],
    );
  });

  it('takes the conversation back though a file has to stay, and a redo returns it', async () => {
    const world = afterTurns(TWO, { a: THREE.a });
    world.write('a', 'mine\nx\ny\nz\n');

    const { conflicts } = await world.goBack(1);
    const lengthThere = textsOf(world).length;
    const { turn } = await world.redo();

    assert.deepEqual([conflicts, lengthThere, turn], [['a'], 2, 2]);
    assert.deepEqual([textsOf(world).length, leftOf(world), world.state.redoStack], [4, [], []]);
  });

  it('does nothing where the run stands, and refuses a turn that there is not', async () => {
    const world = afterTurns(TWO);

    await world.goBack(1);

    assert.deepEqual(world.state.redoStack, []);
    await assert.rejects(world.goBack(2), /no turn 2: it has 1 turn/);
  });

  it('is finished by going there again after a crash', async () => {
    let world = afterTurns(TWO, THREE);
    world.fault = { number: 5, error: 'kill' };
    await assert.rejects(world.goBack(1), Killed);
    world = world.reopened();
    assert.deepEqual(world.files, { ...THREE, ...TWO });

    await world.goBack(1);

    assert.deepEqual([world.files, textsOf(world).length], [TWO, 2]);
  });

  it('forgets a message that came after the turn, and a later summary', async () => {
    const world = afterTurns(TWO);
    world.record(said('Use a table.'));
    world.record({ type: 'summarised', items: 3, text: 'All of it.' });
    world.record(asked);
    world.byTool(THREE);

    await world.goBack(1);

    assert.deepEqual(textsOf(world), ['', 'Done.']);
    assert.doesNotMatch(restate(world.state), /Use a table/);
  });

  it('takes back the claim, its waivers and its opinion, but no cost and no command', async () => {
    const world = afterTurns(TWO);
    const opinion = { base: 'now', model: 'second', files: [], snapshot: 'now' };
    const calls = [{ id: 'mail', name: 'run_command', arguments: '{}' }];
    const later = [
      stopped('finished', true),
      { type: 'followed-up', text: 'More.', base: 'now', environment, strengthens: true },
      said('More.'),
      { type: 'waived', findings: ['abc'] },
      { type: 'opinion', opinion },
      { type: 'replied', text: '', calls, cutOff: false, usage },
      { type: 'action-started', id: 'mail', approval: 'user', risky: true, command: 'mail' },
      { type: 'action-ended', id: 'mail', status: 'unknown', output: '' },
      stopped('cancelled'),
    ];
    for (const event of later) world.record(event);

    const { commands } = await world.goBack(1);

    const { state } = world.reopened();
    assert.deepEqual(
      [state.base, state.followUps, state.options.kind, state.verified.snapshot],
      ['base', [], undefined, 'now'],
    );
    assert.deepEqual([state.waivers.size, state.opinions.size], [0, 0]);
    assert.deepEqual([commands, unknownActions(state).length], [['mail'], 1]);
    assert.equal(state.totals.inputTokens, 7);
  });
});
