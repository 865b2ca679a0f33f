import assert from 'node:assert/strict';
import { Project } from '../../support/project';
import { done, fix, read, shell, SOURCE, SOURCE_PATH, unfix } from '../../support/sample-project';
import { call, raw, say, SUMMARY } from '../../support/scripted-model';

const project = () => {
  const made = new Project(
    {
      [SOURCE_PATH]: SOURCE,
      'long.txt': Array.from({ length: 200 }, (_, index) => `line ${index}\n`).join(''),
    },
    { git: false },
  );
  made.options = { testCommand: null };
  return made;
};
const endlessly = (stepFor) => {
  let index = 0;
  return [() => stepFor(index++)];
};
const line = (index) => read('long.txt', { start_line: index + 1, end_line: index + 1 });

describe('a stall', () => {
  for (const [name, stepFor, requests] of [
    ['an edit that is made and taken back', (index) => (index % 2 ? unfix : fix), 9],
    ['a malformed finish', () => call('finish', { status: 'complete' }), 5],
    [
      'calls written as text',
      () => say('{"name": "read_file", "arguments": {"path": "src/cart.js"}}'),
      4,
    ],
  ] as const) {
    it(`ends a run of ${name}`, async () => {
      const run = await project().fix(endlessly(stepFor));

      assert.deepEqual([run.stopReason, run.requests.length], ['stalled', requests]);
    });
  }

  it('ends a run of one command whose long output differs only in its times', async () => {
    const run = await project().fix(
      [shell(`node -e "console.log(('took ' + process.hrtime()[1] + ' ms; ').repeat(1000))"`)],
      { approve: 'all' },
    );

    assert.deepEqual([run.stopReason, run.requests.length], ['stalled', 5]);
  });

  it('warns the third time, and lets the model go on', async () => {
    const run = await project().fix([line(0), line(0), line(0), fix, done]);

    assert.doesNotMatch(run.requests[2].news, /repeated/);
    assert.match(run.requests[3].news, /repeated the same call[^]*next step/);
    assert.equal(run.stopReason, 'finished');
  });
});

describe('a budget', () => {
  for (const [name, options, turns] of [
    ['3 turns', { maxTurns: 3 }, 3],
    ['10 tokens', { maxTokens: 10 }, 1],
  ] as const) {
    it(`of ${name} ends in one summary without tools`, async () => {
      const run = await project().fix(endlessly(line), options);

      assert.deepEqual(
        [run.stopReason, run.report.why, run.report.modelSummary],
        ['budget', `The budget of ${name} is spent.`, SUMMARY],
      );
      assert.deepEqual(
        run.requests.map(({ hasTools }) => hasTools),
        [...Array(turns).fill(true), false],
      );
    });
  }

  it('of tool calls holds within one reply', async () => {
    const run = await project().fix([[line(0), line(1), fix]], { maxToolCalls: 2 });

    assert.deepEqual([run.stopReason, run.changedFiles], ['budget', []]);
  });

  it('of time ends a request that never answers', async () => {
    assert.equal(
      (await project().fix([raw(() => {})], { maxMinutes: 0.005 })).stopReason,
      'budget',
    );
  });

  it('of risky actions stops before the one too many', async () => {
    const risky = project();
    const run = await risky.fix(
      endlessly((index) => shell(`echo ${index}> file${index}`)),
      { approve: 'all', maxRisky: 2 },
    );

    assert.deepEqual([run.stopReason, run.changedFiles], ['budget', ['file0', 'file1']]);
  });

  it('is fresh on resume', async () => {
    const resumed = project();
    await resumed.fix(endlessly(line), { maxTurns: 2 });

    const run = await resumed.resume([fix, done]);

    assert.deepEqual([run.stopReason, run.counts.turns], ['finished', 4]);
  });

  it('of cost is refused without prices', async () => {
    await assert.rejects(project().start({ maxCost: 1 }), /needs prices/);
  });
});
