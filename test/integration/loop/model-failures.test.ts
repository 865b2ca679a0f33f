import assert from 'node:assert/strict';
import { ModelError } from '../../../src/core/domain/model';
import { Project } from '../../support/project';
import { blocked, FAILING, read, SOURCE_PATH } from '../../support/sample-project';
import { call, say } from '../../support/scripted-model';

const BOOK = { ...FAILING, 'book.txt': 'Some words on a line of the book.\n'.repeat(2000) };
const page = (n) => read('book.txt', { start_line: n * 100 + 1, end_line: n * 100 + 100 });
const calling = (...steps) => ({
  text: '',
  calls: steps.map(({ name, args }) => ({ name, arguments: JSON.stringify(args) })),
  cutOff: false,
});
const saying = (text) => ({ text, calls: [], cutOff: false });

/** Turns take the replies and errors in order. A request for a text is answered by `aside`. */
async function play(steps, options, aside = () => saying('A summary.')) {
  const requests = [];
  const left = [...steps];
  const primary = {
    name: 'scripted',
    contextWindow: async () => undefined,
    async complete(request) {
      requests.push(request);
      const step = request.textOnly ? aside(request) : left.shift();
      if (step instanceof ModelError) throw step;
      return step;
    },
  };
  const session = await new Project(BOOK).start(options);
  const result = await session.run({ models: { primary }, signal: new AbortController().signal });
  return { ...result, requests, state: session.state };
}

describe('a failing service', () => {
  it('has each kind of failure counted by itself', async () => {
    const busy = new ModelError('rate-limit', 'Busy.', { retryAfterMs: 0 });
    const overflow = new ModelError('context-overflow', 'Too long.');

    const run = await play([
      calling(page(0)),
      calling(page(1)),
      busy,
      busy,
      busy,
      overflow,
      calling(blocked),
    ]);

    assert.equal(run.stopReason, 'blocked');
  });
});

describe('a summary', () => {
  // Clearing output cannot shorten what the model itself has said.
  const wordy = Array.from({ length: 14 }, (_, n) => ({
    ...calling(page(n)),
    text: 'word '.repeat(800),
  }));
  const steps = [...wordy, calling(blocked)];

  it('is asked for with the tools and the history that the cache holds, and room to reason', async () => {
    const { requests } = await play(steps, { contextWindow: 16_000 });

    const index = requests.findIndex(({ textOnly }) => textOnly);
    const [turn, summary] = requests.slice(index - 1);
    const history = summary.items.slice(0, -1);
    assert.deepEqual([summary.tools, history], [turn.tools, turn.items.slice(0, history.length)]);
    assert.ok(summary.maxOutputTokens > 2000);
  });

  it('is asked for without the tools if the model calls one', async () => {
    const aside = ({ tools }) => (tools.length > 0 ? calling(page(0)) : saying('A summary.'));

    const { requests } = await play(steps, { contextWindow: 16_000 }, aside);

    assert.match(requests.at(-1).items[0].text, /A summary\./);
  });

  it('is missed aloud', async () => {
    const { state } = await play(steps, { contextWindow: 16_000 }, () =>
      saying('<think>Hm.</think>'),
    );

    assert.ok(
      state.timeline.some(({ kind, text }) => kind === 'notice' && /no summary/.test(text)),
    );
  });
});

describe('a sub-agent', () => {
  it("may call tools although its parent's reply passed the budget of calls", async () => {
    const delegate = call('delegate', { goal: 'Find it.', output: 'A path.', boundaries: 'None.' });

    const { requests } = await new Project(FAILING).fix(
      [[delegate, read('README.md')], read(SOURCE_PATH), say('It is in the cart.')],
      { maxToolCalls: 1 },
    );

    assert.match(requests[2].news, /prices\.reduce/);
    assert.deepEqual(requests.at(-1).results, [
      'It is in the cart.',
      'Not run: the run stopped first.',
    ]);
  });
});
