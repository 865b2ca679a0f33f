import assert from 'node:assert/strict';
import { readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { PROJECT_ROOT } from '../../support/folders';
import { Project } from '../../support/project';
import { blocked, done, FAILING, fix, read, TASK, write } from '../../support/sample-project';
import { call, raw, SUMMARY } from '../../support/scripted-model';

const LONG = {
  ...FAILING,
  'long.txt': Array.from(
    { length: 3000 },
    (_, index) => `This is line ${index} of a file that goes on and on.\n`,
  ).join(''),
};
const page = (index) =>
  read('long.txt', { start_line: index * 100 + 1, end_line: index * 100 + 100 });
const tokensOf = ({ body }) => JSON.stringify(body).length / 4;

/** Beyond that of the sample project. test/pure/context holds it to its bound. */
const LONGEST_ORIENTATION = 2200;

function assertPaired({ body: { messages } }) {
  const calls = messages.flatMap((message) => message.tool_calls ?? []).map(({ id }) => id);
  assert.deepEqual(
    messages.filter(({ role }) => role === 'tool').map((message) => message.tool_call_id),
    calls,
  );
}

describe('the input', () => {
  it('is worded as recorded, in under 10,000 bytes with the longest orientation (PROOFLOOP_UPDATE=1 records it anew)', async () => {
    const [{ body }] = (await new Project(FAILING).fix([blocked], { scope: ['src/**'] })).requests;
    const tools = body.tools.map(
      ({ function: { name, description, parameters } }) =>
        `${name}: ${description}\n  ${JSON.stringify(parameters)}`,
    );
    const prompt = `${[...body.messages.map(({ content }) => content), ...tools]
      .join('\n\n')
      .replace(/in \S+ on \w+,/, 'in SHELL on PLATFORM,')
      .replace(/node \(.*\)/, 'node (VERSION)')
      .replace(/branch \S+;/, 'branch BRANCH;')}\n`;
    const recorded = join(PROJECT_ROOT, 'test/fixtures/first-request.txt');
    if (process.env.PROOFLOOP_UPDATE) writeFileSync(recorded, prompt);

    assert.equal(prompt, readFileSync(recorded, 'utf8'));
    assert.ok(JSON.stringify(body).length < 10_000 - LONGEST_ORIENTATION);
  });

  it('only grows at its end, across a rejection and a resume', async () => {
    const project = new Project(FAILING);
    const requests = [
      ...(await project.fix([read('README.md'), done, fix, blocked])).requests,
      ...(await project.resume([blocked], { message: 'More.' })).requests,
    ];

    requests
      .slice(1)
      .forEach(({ body }, index) =>
        assert.deepEqual(
          body.messages.slice(0, requests[index].body.messages.length),
          requests[index].body.messages,
        ),
      );
  });

  it('holds AGENTS.md, the same with a BOM and CRLF, or else CLAUDE.md', async () => {
    const instructions = async (files) =>
      (await new Project({ ...FAILING, ...files }).fix([blocked])).requests[0].body.messages[0]
        .content;

    assert.equal(
      await instructions({ 'AGENTS.md': '\ufeffUse\r\ntabs.\r\n', 'CLAUDE.md': 'No.' }),
      await instructions({ 'AGENTS.md': 'Use\ntabs.\n', 'CLAUDE.md': '' }),
    );
    assert.match(await instructions({ 'CLAUDE.md': 'Use spaces.' }), /Use spaces/);
  });

  it('holds no secret that AGENTS.md links to', async () => {
    const project = new Project({ ...FAILING, '.env': 'TOKEN=hush' });
    symlinkSync('.env', join(project.root, 'AGENTS.md'));

    assert.doesNotMatch((await project.fix([blocked])).requests[0].text, /hush/);
  });

  it("stays inside the window, and keeps the task, the user's words, the notes and the checks", async () => {
    const project = new Project(LONG);
    const session = await project.start({ contextWindow: 10_000 });
    const work = Array.from({ length: 25 }, (_, index) => [
      page(index),
      write(`src/part${index}.js`, `// ${'many words '.repeat(200)}\n`),
    ]);
    const notes = () => (
      session.steer('Leave the tax alone.'),
      call('update_notes', { confirmed: ['The sum is right.'] })
    );

    const { requests } = await project.play(session, [done, notes, ...work, blocked]);

    for (const request of requests) assert.ok(tokensOf(request) <= 10_000);
    requests.forEach(assertPaired);
    for (const kept of [
      TASK,
      'Leave the tax alone.',
      'The sum is right.',
      'tests-pass: stale',
      'src/part0.js',
      SUMMARY,
    ])
      assert.ok(requests.at(-1).text.includes(kept), kept);
    assert.match(
      (await session.turn(28)).cuts.join('\n'),
      /tool output was cleared[^]*a summary replaced/,
    );
  });

  it('bounds the results of one reply together', async () => {
    const { requests } = await new Project(LONG).fix(
      [
        Array.from({ length: 8 }, (_, index) => read('long.txt', { start_line: index * 300 + 1 })),
        blocked,
      ],
      { contextWindow: 12_000 },
    );

    assert.ok(tokensOf(requests[1]) <= 12_000);
    for (const result of requests[1].results) assert.match(result, /Go on with start_line \d+/);
  });

  it('shrinks when the service says that it is too long', async () => {
    const overflow = raw((response) =>
      response
        .writeHead(400)
        .end(JSON.stringify({ error: { code: 'context_length_exceeded', message: 'Too long.' } })),
    );

    const { requests, stopReason } = await new Project(LONG).fix([
      page(0),
      page(1),
      page(2),
      page(3),
      overflow,
      blocked,
    ]);

    assert.equal(stopReason, 'blocked');
    assert.ok(tokensOf(requests.at(-1)) < tokensOf(requests[4]) * 0.7);
  });

  it('says so when the window cannot hold even the task', async () => {
    const run = await new Project(FAILING).fix([blocked], { contextWindow: 500 });

    assert.deepEqual([run.stopReason, run.requests.length], ['model-error', 0]);
    assert.match(run.report.why, /context window of 500/);
  });
});
