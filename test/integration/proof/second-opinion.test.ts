import assert from 'node:assert/strict';
import { createModel } from '../../../src/core/session';
import {
  assertUnverified,
  assertVerified,
  checkOf,
  NEVER,
  Project,
  scriptedUser,
  until,
} from '../../support/project';
import { call, raw, startScriptedModel } from '../../support/scripted-model';

const HEAD = `const { test } = require('node:test');
const assert = require('node:assert');
const { fee } = require('../src/fee');
`;
const FILES = {
  'src/fee.js': 'exports.fee = (total) => 5;\n',
  'test/fee.test.js': `${HEAD}\ntest('small', () => assert.equal(fee(10), 5));\n`,
};
const BOUNDARY = `${HEAD}test('the limit itself is free', () => assert.equal(fee(25 + 25), 0));\n`;

const write = (path, content) => call('write_file', { path, content });
const edit = (path, old_text, new_text) => call('edit_file', { path, old_text, new_text });
const finish = (more = {}) => call('finish', { status: 'done', summary: 'Done.', ...more });
const change = (sign) => [
  edit('src/fee.js', '=> 5', `=> (total ${sign} 50 ? 0 : 5)`),
  write('test/free.test.js', `${HEAD}test('large', () => assert.equal(fee(80), 0));\n`),
];

async function play(session, first, second, request = {}) {
  const servers = [await startScriptedModel(first), await startScriptedModel(second)];
  const [primary, other] = servers.map(({ url }) => createModel({ baseUrl: url, model: 'm' }));
  try {
    const models = { primary, second: other };
    const result = await session.run({ models, signal: NEVER, ...request });
    const [toFirst, toSecond] = servers.map(({ requests }) => requests);
    return { ...result, toFirst, toSecond };
  } finally {
    for (const server of servers) server.close();
  }
}

describe('a second opinion', () => {
  it('tells the first model what failed, and shows neither the work of the other', async () => {
    const project = new Project(FILES);
    const session = await project.start({ secondOpinion: true });
    const afterTheChange = async () => {
      await until(() => project.read('test/free.test.js') !== null);
      return [
        call('read_file', { path: 'src/fee.js' }),
        call('search', { pattern: 'fee' }),
        call('read_file', { path: `${project.root}/src/fee.js` }),
        call('run_command', { command: 'ls' }),
      ];
    };

    const result = await play(
      session,
      [change('>'), finish(), edit('src/fee.js', '> 50', '>= 50'), finish()],
      [
        afterTheChange,
        [write('test/free.test.js', BOUNDARY), edit('src/fee.js', '=> 5', '=> 0'), finish()],
      ],
    );

    assertVerified(result);
    assert.match(result.toFirst[2].news, /second-opinion fails.*the limit itself is free/);
    assert.doesNotMatch(result.toFirst.at(-1).text, /25 \+ 25/);
    assert.doesNotMatch(result.toSecond.at(-1).text, /\? 0|large|free\.test/);
    assert.equal(result.counts.modelRequests, 6);
    assert.deepEqual(
      (await session.opinionTests()).map(({ path }) => path),
      ['test/free.test.js'],
    );

    const own = project.read('test/free.test.js');
    assert.deepEqual((await session.addOpinionTests()).added, ['test/free_2.test.js']);
    assert.deepEqual((await session.addOpinionTests()).present, ['test/free.test.js']);
    assert.equal(project.read('test/free_2.test.js'), BOUNDARY);
    const { taken } = await session.undo({ files: [{ path: 'test/free_2.test.js' }] });
    assert.deepEqual(
      [taken[0].owner, project.read('test/free_2.test.js'), project.read('test/free.test.js')],
      ['run', null, own],
    );
  });

  it('is offered on low confidence, can be waived, and merges into a changed file', async () => {
    const project = new Project(FILES);
    const user = scriptedUser('second-opinion', 'accept');
    project.host = { user };
    const session = await project.start();
    const added = "test('the limit is free', () => assert.equal(fee(50), 0));\n";
    const plea = { cannot_meet: [{ check: 'second-opinion', reason: 'It is not.' }] };

    const result = await play(
      session,
      [change('>'), finish({ confidence: 0.2 }), finish(plea)],
      [[edit('test/fee.test.js', "test('small'", `${added}test('small'`), finish()]],
    );

    assert.equal(result.outcome, 'verified-with-waiver');
    assert.match(user.prompts[1].patches[0].patch, /\+test\('the limit is free'/);

    project.write({ 'test/fee.test.js': `// mine\n${FILES['test/fee.test.js']}` });
    await (await project.open()).addOpinionTests();
    assert.match(project.read('test/fee.test.js'), /^\/\/ mine\n[^]*the limit is free[^]*small/);
  });

  it('is asked again after a cancel or a failure, and stops with the budget', async () => {
    const project = new Project(FILES);
    const session = await project.start({ secondOpinion: true });
    const cancel = new AbortController();
    const hang = async () => {
      await until(() => session.state.turns.length === 2);
      cancel.abort();
      return raw(() => undefined);
    };
    const refuse = raw((response) => response.writeHead(404).end('{"error":{"message":"No m."}}'));
    const reading = [call('list_files')];

    const cancelled = await play(session, [change('>='), finish()], [hang], {
      signal: cancel.signal,
    });
    const failed = await play(session, [finish()], [refuse]);
    const spent = await play(session, [finish()], reading, { options: { maxTokens: 1 } });

    assert.deepEqual(
      [cancelled, failed, spent].map(({ stopReason }) => stopReason),
      ['cancelled', 'needs-user', 'budget'],
    );
    assertUnverified(failed, { 'second-opinion': 'unavailable' });
    assert.match(checkOf(failed, 'second-opinion').detail, /did not finish/);
    assert.ok(spent.toSecond.length <= 1);

    const second = [[write('test/limit.test.js', BOUNDARY), finish()]];
    assertVerified(await play(session, [finish()], second, { options: { maxTokens: 1e6 } }));
  });
});
