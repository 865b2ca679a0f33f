import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import {
  assertUnverified,
  assertVerified,
  checkOf,
  Project,
  scriptedUser,
} from '../../support/project';
import {
  blocked,
  done,
  FAILING,
  fix,
  read,
  SOURCE_PATH,
  UNCOVERED,
} from '../../support/sample-project';
import { call, raw, say } from '../../support/scripted-model';

const question = call('ask_user', {
  question: 'May the total go below zero?',
  options: ['yes', 'stop at zero'],
});
const delegate = call('delegate', {
  goal: 'Find the sum.',
  output: 'A path.',
  boundaries: 'Only src.',
});
const failing = (status, error) =>
  raw((response) =>
    response.writeHead(status, { 'retry-after-ms': '1' }).end(JSON.stringify({ error })),
  );

describe('escalation', () => {
  it('gives the model the option that the user chose', async () => {
    const project = new Project(FAILING);
    project.host = { user: scriptedUser('2') };

    assert.match((await project.fix([question, blocked])).requests[1].news, /stop at zero/);
  });

  it('ends with the question when nobody can answer, and resumes with the answer', async () => {
    const project = new Project(FAILING);
    const asked = await project.fix([[question, fix]]);
    const resumed = await project.resume([blocked], { message: 'Stop at zero.' });

    assert.deepEqual([asked.stopReason, asked.changedFiles], ['needs-user', []]);
    assert.match(asked.report.modelSummary, /below zero\?\n1\. yes\n2\. stop at zero/);
    assert.match(resumed.requests[0].news, /Stop at zero\.$/);
  });

  it('lets a message during a request overrule the finish that answers it', async () => {
    const project = new Project(FAILING);
    const session = await project.start();

    const run = await project.play(session, [
      fix,
      () => (session.steer('Round it too.'), done),
      blocked,
    ]);

    assert.match(run.requests[2].news, /Not finished[^]*Round it too\.$/);
  });

  it('gives a sub-agent a clean context and no way to write, and takes only its answer', async () => {
    const run = await new Project(FAILING).fix([
      read('README.md'),
      delegate,
      [read(SOURCE_PATH), fix],
      say('It is in src/cart.js.'),
      blocked,
    ]);
    const [, , child, , parent] = run.requests;

    assert.deepEqual(
      child.body.tools.map((tool) => tool.function.name),
      ['read_file', 'list_files', 'search'],
    );
    assert.doesNotMatch(child.text, /# cart/);
    assert.doesNotMatch(parent.text, /prices\.reduce/);
    assert.deepEqual(
      [parent.news, run.changedFiles, run.counts],
      ['It is in src/cart.js.', [], { turns: 3, toolCalls: 3, modelRequests: 5 }],
    );
  });

  it('survives a sub-agent that spins', async () => {
    const run = await new Project(FAILING).fix([
      delegate,
      (request) => (request.body.tools.length === 3 ? read(SOURCE_PATH) : blocked),
    ]);

    assert.match(run.requests.at(-1).news, /gave no answer/);
    assert.equal(run.stopReason, 'blocked');
  });

  it('lets confidence raise a card, and never decide', async () => {
    const unsure = call('finish', { status: 'done', summary: 'Perhaps.', confidence: 0.2 });
    const project = new Project(FAILING);
    const user = scriptedUser('finish');
    project.host = { user };

    assertVerified(await project.fix([fix, unsure]));
    assert.equal(user.prompts[0].kind, 'confidence');
    assertUnverified(
      await new Project(FAILING).fix([
        call('finish', { status: 'done', summary: 'Surely.', confidence: 1 }),
        blocked,
      ]),
    );
  });

  it('takes cannot_meet to the user, who alone can waive', async () => {
    const plea = call('finish', {
      status: 'done',
      summary: 'Done.',
      cannot_meet: [{ check: 'fix-proven', reason: 'It needs a till.' }],
    });
    assert.equal(
      (await new Project(UNCOVERED).fix([fix, plea], { approve: 'all' })).stopReason,
      'needs-user',
    );

    const project = new Project(UNCOVERED);
    const user = scriptedUser('accept');
    project.host = { user };
    assert.equal((await project.fix([fix, plea])).label, 'verified, with a waiver');
    assert.match(user.prompts[0].modelSays, /It needs a till/);
  });
});

describe('a waiver by id', () => {
  const waivedIds = (project) =>
    readFileSync(project.journals()[0], 'utf8')
      .split('\n')
      .filter((line) => line !== '')
      .map((line) => JSON.parse(line))
      .flatMap((event) => (event.type === 'waived' ? event.findings : []));

  it('holds on resume, as on verify, only for an id that a finding has', async () => {
    const project = new Project(UNCOVERED);
    const [finding] = checkOf(await project.fix([fix, done, blocked]), 'fix-proven').findings;

    await project.verify({ decisions: { waive: ['no-such-id'] } });
    const run = await project.resume([done], { decisions: { waive: [finding.id, 'no-such-id'] } });

    const notices = run.session.state.timeline.filter(({ kind }) => kind === 'notice');
    assert.equal(run.outcome, 'verified-with-waiver');
    assert.deepEqual(waivedIds(project), [finding.id]);
    assert.equal(notices.length, 2);
    for (const { text } of notices) assert.match(text, /No finding has the id no-such-id now/);
  });
});

describe('a failing model service', () => {
  const busy = failing(503, { message: 'Overloaded.' });

  it('costs requests and no turn, and then the fallback takes over with the history', async () => {
    const run = await new Project(FAILING).fix(
      [read('README.md'), (request) => (request.body.model === 'spare' ? blocked : busy)],
      { fallbackModel: 'spare' },
    );

    assert.deepEqual(
      [run.stopReason, run.counts.turns, run.counts.modelRequests],
      ['blocked', 2, run.requests.length],
    );
    assert.match(run.requests.at(-1).text, /# cart/);
  });

  it('stops at once on a wrong key', async () => {
    const run = await new Project(FAILING).fix([failing(401, { message: 'Wrong key.' })]);

    assert.deepEqual([run.stopReason, run.requests.length], ['model-error', 1]);
  });

  it('shows a wait, which can be cancelled', async () => {
    const project = new Project(FAILING);
    const cancel = new AbortController();
    project.host = {
      onProgress: ({ text }) => /^Trying again in 50 s/.test(text ?? '') && cancel.abort(),
    };
    const limited = raw((response) => response.writeHead(429, { 'retry-after': '50' }).end('{}'));

    const run = await project.fix([limited], {}, { signal: cancel.signal });

    assert.deepEqual([run.stopReason, run.requests.length], ['cancelled', 1]);
  });
});
