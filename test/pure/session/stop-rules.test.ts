import assert from 'node:assert/strict';
import * as rules from '../../../src/core/session/stop-rules';

/** An agent whose every version fails a check that it could mend. */
function failingAgent() {
  let memory = rules.NO_STOPS;
  return {
    start(version, conversation = 'a') {
      memory = rules.afterTurnStart(memory, conversation, { version, time: 0 });
    },
    stop(version, wasSentBack = false, conversation = 'a') {
      const stop = { conversation, version, wasSentBack };
      const isNews = rules.isNews(memory, stop);
      if (isNews && rules.maySendBack(memory, stop)) {
        memory = rules.afterSendingBack(memory, stop);
        return 'block';
      }
      memory = rules.afterLettingStop(memory, stop, isNews ? version : undefined);
      return isNews ? 'tell' : 'silent';
    },
  };
}

describe("the rules of another agent's stop", () => {
  it('block once for a version, tell the user once, and are then silent', () => {
    const { stop } = failingAgent();
    const answers = [stop('1'), stop('1', true), stop('1'), stop('1', false, 'b')];
    assert.deepEqual(answers, ['block', 'tell', 'silent', 'silent']);
  });

  it('do not block again for a version that comes back', () => {
    const { stop } = failingAgent();
    assert.deepEqual([stop('1'), stop('2', true), stop('1', true)], ['block', 'block', 'tell']);
  });

  it('let an agent go that keeps changing files, even if it never says that it was sent back', () => {
    const { start, stop } = failingAgent();
    const answers = ['1', '2', '3', '4', '5', '6', '7'].map((version) => {
      start(`before ${version}`);
      return stop(version);
    });
    assert.deepEqual(answers, [...Array(5).fill('block'), 'tell', 'block']);
  });

  it('come to an end where the hook is set up twice, and so hears of each stop twice', () => {
    const { stop } = failingAgent();
    const answers = ['1', '2', '3', '4', '5', '6', '7'].flatMap((version, index) => [
      stop(version, index > 0),
      stop(version, index > 0),
    ]);
    assert.equal(answers.filter((answer) => answer === 'block').length, 5);
  });

  it("are silent about the user's own edits, in a turn that changed nothing", () => {
    const { start, stop } = failingAgent();
    start('mine');
    assert.equal(stop('mine'), 'silent');
    start('mine again');
    assert.equal(stop('mine again'), 'silent');
  });

  it('keep the start of a turn that another hook has kept going, and of no turn that has ended', () => {
    const start = { version: 'clean', time: 0 };
    const stop = { conversation: 'a', wasSentBack: false };
    const memory = rules.afterLettingStop(rules.afterTurnStart(rules.NO_STOPS, 'a', start), stop);
    assert.equal(rules.startOfTurn(memory, stop), undefined);
    assert.deepEqual(rules.startOfTurn(memory, { ...stop, wasSentBack: true }), start);
  });

  it('judge what a turn changed before it was cut off, or before a further message', () => {
    const { start, stop } = failingAgent();
    start('clean');
    start('half done');
    assert.equal(stop('half done'), 'block');
  });
});
