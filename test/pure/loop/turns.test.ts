import assert from 'node:assert/strict';
import { mock } from 'node:test';
import { withUntimedUser } from '../../../src/core/loop/agent';
import { Budget } from '../../../src/core/loop/budget';
import { batchesOf } from '../../../src/core/loop/calls';
import { Halt } from '../../../src/core/loop/halt';
import { Nudges } from '../../../src/core/loop/nudges';
import { StallDetector } from '../../../src/core/loop/stall';
import { toolboxFor } from '../../../src/core/tools';
import { startedState } from '../../support/run-state';

const toolbox = toolboxFor({ log: { state: startedState() }, host: {} });

function action(name, input = {}, snapshotAfter = 'base') {
  const call = { id: 'id', name, arguments: JSON.stringify(input) };
  return { call, status: 'done', changes: [], result: { output: 'The same.' }, snapshotAfter };
}
const read = (line) => action('read_file', { line });

/** The turn, from 1, in which the watcher ends the run. Undefined if it lets 30 pass. */
function stoppingTurn(watcher, inputFor) {
  for (let index = 0; index < 30; index++) {
    try {
      watcher.after(inputFor(index));
    } catch (error) {
      assert.ok(error instanceof Halt && error.stop.reason === 'stalled', error);
      return index + 1;
    }
  }
  return undefined;
}

describe('the stall detector', () => {
  const reordered = (index) => (index % 2 ? { a: 1, b: 2 } : { b: 2, a: 1 });
  const flip = (index) => action('edit_file', { index }, `version ${index % 2}`);
  for (const [name, actionsFor, turn] of [
    ['the same read', () => [read(0)], 5],
    [
      'the same read with its keys reordered',
      (index) => [action('read_file', reordered(index))],
      5,
    ],
    ['the same read under fresh notes', (index) => [read(0), action('update_notes', { index })], 5],
    ['a cycle of four calls', (index) => [read(index % 4)], 17],
    ['a flip by calls that differ', (index) => [flip(index)], 10],
    [
      'paging beside a call that repeats',
      (index) => [read(index), action('list_files')],
      undefined,
    ],
    ['one call on files that change', (index) => [action('run_tests', {}, `v${index}`)], undefined],
  ]) {
    it(turn ? `ends ${name} in turn ${turn}` : `allows ${name}`, () => {
      assert.equal(stoppingTurn(new StallDetector(toolbox), actionsFor), turn);
    });
  }
});

describe('nudges', () => {
  const reply = (text, cutOff = false) => ({ text, cutOff, actions: [] });
  for (const [name, replyFor, turn] of [
    ['empty replies', () => reply(' '), 4],
    ['replies that are cut off', () => reply('I will', true), 4],
    ['empty replies between good ones', (index) => reply(index % 4 ? '' : 'Done.'), undefined],
  ]) {
    it(turn ? `end ${name} in turn ${turn}` : `allow ${name}`, () => {
      assert.equal(stoppingTurn(new Nudges(toolbox.names), replyFor), turn);
    });
  }
});

describe("one reply's calls", () => {
  it('run neighbouring reads together, a write alone, and a finish last', () => {
    const names = ['finish', 'read_file', 'search', 'edit_file', 'list_files'];
    const calls = names.map((name) => action(name).call);

    const batches = batchesOf(calls, toolbox).map((batch) => batch.map(({ name }) => name));

    assert.deepEqual(batches, [['read_file', 'search'], ['edit_file'], ['list_files'], ['finish']]);
  });
});

describe('a budget', () => {
  beforeEach(() => mock.timers.enable({ apis: ['setTimeout'] }));
  afterEach(() => mock.timers.reset());

  for (const [name, options, total, limit] of [
    ['3 turns', { maxTurns: 3 }, 'turns', 3],
    ['2 tool calls', { maxToolCalls: 2 }, 'toolCalls', 2],
    ['10 tokens', { maxTokens: 10 }, 'inputTokens', 10],
    ['0.5 in cost', { maxCost: 0.5, outputPrice: 20_000 }, 'outputTokens', 25],
  ] as const) {
    it(`of ${name} is spent at its limit, and not before`, () => {
      const state = startedState(options);
      const budget = new Budget({ state });
      const check = () => {
        budget.checkBeforeTurn();
        budget.checkBeforeRequest();
      };

      state.totals[total] = limit - 1;
      assert.doesNotThrow(check);
      state.totals[total] = limit;
      assert.throws(check, { message: `The budget of ${name} is spent.` });
    });
  }

  it('of time does not count a wait for the user', async () => {
    const log = { state: startedState({ maxMinutes: 1 }) };
    const budget = new Budget(log);
    const slowUser = { ask: async () => mock.timers.tick(120_000) };

    await withUntimedUser({ log, host: { user: slowUser } }, budget).host.user.ask();
    assert.equal(budget.signal.aborted, false);

    mock.timers.tick(60_000);
    assert.equal(budget.signal.aborted, true);
  });
});
