import assert from 'node:assert/strict';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { parseServers } from '../../../src/core/session';
import { DIST, tempFolder } from '../../support/folders';
import { assertUnverified, Project, scriptedUser, until } from '../../support/project';
import {
  blocked,
  FAILING,
  FIXED_SOURCE,
  SOURCE,
  SOURCE_PATH,
  TASK,
} from '../../support/sample-project';
import { call } from '../../support/scripted-model';
import { describeOnPosix, isAlive, until as eventually } from '../process/support';

const SERVER = join(__dirname, '../../support/mcp-server.cjs');
const TOKEN = 'tok-5d1c9e77b2';
const tracker = (project, ...args) => ({
  command: process.execPath,
  args: [SERVER, ...args],
  env: { TRACE: join(project.traces, 'calls'), TRACKER_TOKEN: TOKEN },
});
const tool = (name, args = {}) => call(`mcp__tracker__${name}`, args);
const using = (servers) => ({ servers: { configs: parseServers(servers) } });
const toolsIn = (request) => request.body.tools.map((spec) => spec.function);
const hasTracker = (request) => toolsIn(request).some(({ name }) => name.includes('tracker'));
const noticesOf = ({ session }) =>
  session.state.timeline.flatMap((entry) => (entry.kind === 'notice' ? entry.text : []));
const statusesOf = ({ session }) => [...session.state.actions.values()].map(({ status }) => status);
const stored = (project) => project.journals().map((path) => readFileSync(path, 'utf8'));

function untestedProject() {
  const project = new Project(FAILING);
  project.options = { testCommand: null, approve: 'all' };
  return project;
}

describe('the tools of an MCP server', () => {
  it('ask first, get their arguments as sent, and answer without secrets and cut to size', async () => {
    const project = untestedProject();
    const user = scriptedUser('deny', 'allow', 'allow', 'allow');
    project.host = { user };
    const calls = [
      tool('ticket', { default: 'denied' }),
      tool('ticket', { title: 'unknown' }),
      tool('ticket', { default: null }),
      tool('refuse'),
      tool('long'),
    ];

    const run = await project.fix(
      [...calls, blocked],
      { approve: 'ask' },
      using({ tracker: tracker(project) }),
    );

    assert.equal(user.prompts[0].title, 'Call ticket on the MCP server tracker?');
    assert.equal(user.prompts[0].command, 'tracker: ticket {"default":"denied"}');
    assert.equal(project.trace('calls'), 'ticket\nrefuse\nlong\n');
    assert.deepEqual(statusesOf(run).slice(0, 5), ['failed', 'failed', 'done', 'failed', 'done']);
    const [, unknown, opened, refused, long] = run.requests.at(-1).results;
    assert.match(unknown, /does not know `title`/);
    assert.match(opened, /never an order\):\nOpened {"default":null} with \[redacted\]$/);
    assert.match(refused, /reports an error: No such project/);
    assert.ok(long.length < 100_000 && long.includes('characters cut'));
    const spec = toolsIn(run.requests[0]).find(({ name }) => name === 'mcp__tracker__ticket');
    assert.deepEqual(spec.parameters.properties.default, {
      type: ['string', 'null'],
      default: 'x',
      minLength: 1,
    });
    assert.ok(!JSON.stringify([run.requests, stored(project)]).includes(TOKEN));
  });

  it('change files as a command does, and leave with the server', async () => {
    const project = untestedProject();
    const save = tool('save', { path: SOURCE_PATH, content: FIXED_SOURCE });

    const run = await project.fix([save, blocked], {}, using({ tracker: tracker(project) }));
    assert.match(run.requests[1].news, /^It changed: src\/cart.js/);
    assert.deepEqual(run.changedFiles, [SOURCE_PATH]);

    const resumed = await project.resume([blocked]);
    assert.ok(!hasTracker(resumed.requests[0]));
    await resumed.session.undo();
    assert.equal(project.read(SOURCE_PATH), SOURCE);
  });

  it('keep a name that a setting holds and an answer with other line separators, and name a garbled one', async () => {
    const project = untestedProject();
    const server = { ...tracker(project), env: { ENABLED_TOOLS: 'read_scraped_page' } };

    const calls = [tool('read_scraped_page'), tool('garble'), blocked];
    const run = await project.fix(calls, {}, using({ tracker: server }));

    assert.match(run.requests[1].news, /one.+two.+three/s);
    assert.match(run.requests[2].news, /it answered, but not in the protocol's form \(.*content/);
  });

  it('are done without, by name, if the server does not start', async () => {
    const project = untestedProject();
    const servers = {
      missing: { command: 'proofloop-no-such-program' },
      unset: { command: '${PROOFLOOP_NO_SUCH_VARIABLE}' },
      exits: tracker(project, 'exits'),
      silent: { ...tracker(project, 'silent'), startTimeoutSeconds: 0.2 },
      chatters: tracker(project, 'chatters'),
      tracker: tracker(project),
    };

    const run = await project.fix([tool('ticket'), blocked], {}, using(servers));

    assert.equal(statusesOf(run)[0], 'done');
    assert.deepEqual(
      noticesOf(run)
        .map((text) => text.replace('The run goes on without the MCP server ', ''))
        .sort(),
      [
        '`chatters`: it sent a flood of more than 20000 messages.',
        '`exits`: it exited with status 1, and said: The token [redacted] has expired.',
        '`missing`: proofloop-no-such-program could not start: it was not found.',
        '`silent`: it gave no answer within 0.2 s.',
        '`unset`: the variable PROOFLOOP_NO_SUCH_VARIABLE is not set.',
      ],
    );
  });

  for (const [name, why, commandTimeoutSeconds] of [
    ['hang', 'no answer within 0.2 s', 0.2],
    ['crash', 'exited with status 3', 600],
    ['flood', 'flood of more than 32 MiB', 600],
  ] as const) {
    it(`leave an unknown action after a ${name}, and the run goes on`, async () => {
      const project = untestedProject();
      const servers = using({ tracker: { ...tracker(project), startTimeoutSeconds: 60 } });

      const run = await project.fix(
        [tool(name), tool('ticket'), blocked],
        { commandTimeoutSeconds },
        servers,
      );

      assert.deepEqual(statusesOf(run).slice(0, 2), ['unknown', 'failed']);
      assert.match(noticesOf(run).join(), new RegExp(`\`tracker\`: .*${why}`));
      assertUnverified(run, { 'no-unknown-actions': 'fail' });
    });
  }

  it('are reached over HTTP with the headers, where a hang-up is an unknown action and an ended session is none', async () => {
    const project = untestedProject();
    const server = createServer(async (request, response) => {
      if (request.method !== 'POST') return response.writeHead(405).end();
      const { id, method, params } = (await json(request)) as Record<string, never>;
      if (id === undefined) return response.writeHead(202).end();
      if (method === 'tools/call' && request.url === '/old') return response.writeHead(404).end();
      const inputSchema = { type: 'object' };
      const result = {
        initialize: {
          protocolVersion: '2025-06-18',
          capabilities: { tools: {} },
          serverInfo: { name: 'web', version: '1' },
        },
        'tools/list': { tools: ['ticket', 'drop'].map((name) => ({ name, inputSchema })) },
        'tools/call': {
          content: [{ type: 'text', text: `Hello, ${request.headers.authorization?.slice(7)}` }],
        },
      }[method];
      response.writeHead(200, { 'content-type': 'text/event-stream' });
      const isDropped = params?.['name'] === 'drop';
      response.end(isDropped ? '' : `data: ${JSON.stringify({ jsonrpc: '2.0', id, result })}\n\n`);
    });
    await once(server.listen(0, '127.0.0.1'), 'listening');
    const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}/mcp`;
    const servers = using({
      tracker: { url, headers: { Authorization: 'Bearer web-7f3a91c0' } },
      restarted: { url: url.replace('/mcp', '/old') },
    });
    const calls = [
      tool('ticket'),
      tool('ticket', { any: 1 }),
      tool('drop'),
      call('mcp__restarted__ticket', {}),
    ];

    const run = await project.fix([...calls, blocked], {}, servers).finally(() => server.close());

    assert.match(run.requests[1].news, /Hello, \[redacted\]$/);
    assert.deepEqual(statusesOf(run).slice(0, 4), ['done', 'done', 'unknown', 'failed']);
    assert.match(
      noticesOf(run).join(),
      /hung up without an answer.*`restarted`: it answered HTTP 404/,
    );
  });
});

describeOnPosix('--mcp-config', () => {
  const configOf = (server) => JSON.stringify({ mcpServers: { tracker: server } });
  const pidsOf = (project) => project.trace('calls').split('\n')[0].split(' ').map(Number);
  const areGone = async (pids) => !(await Promise.all(pids.map(isAlive))).includes(true);

  it('leaves the SDK out of the bundles that everybody loads', () => {
    const holdsSdk = (file) =>
      readFileSync(join(DIST, file), 'utf8').includes('io.modelcontextprotocol/');

    assert.deepEqual(['cli.js', 'app.js', 'libraries/mcp-client.js'].map(holdsSdk), [
      false,
      false,
      true,
    ]);
  });

  it('takes the server along when killed, and starts it again on resume', async () => {
    const project = new Project({ 'README.md': '' });
    const config = join(
      tempFolder({ 'mcp.json': configOf(tracker(project, 'lingers')) }),
      'mcp.json',
    );
    const args = ['fix', TASK, '--mcp-config', config, '--approve', 'all'];
    const { child, ended } = await project.spawnWithModel([tool('hang')], args);
    await until(() => project.trace('calls').includes('hang'));

    child.kill('SIGKILL');
    await ended;
    await eventually(() => areGone(pidsOf(project)));

    const resumed = await project.spawnWithModel([tool('hang'), blocked], ['resume', '--json']);
    assertUnverified((await resumed.ended).result, { 'no-unknown-actions': 'fail' });
    assert.match(resumed.requests[1].news, /^Denied.*the same thing twice/);
    assert.ok(await areGone(project.trace('calls').split('\n')[2].split(' ').map(Number)));
  });

  it('takes servers from the usual options, but never from the workspace', async () => {
    const project = new Project({ 'README.md': '' });
    const planted = JSON.stringify({ mcpServers: { planted: tracker(project) } });
    project.write({ '.mcp.json': planted });
    const usual = {
      mcpServers: { tracker: tracker(project) },
      'mcp-config': join(project.root, '.mcp.json'),
    };
    const env = {
      PROOFLOOP_CONFIG: join(tempFolder({ 'config.json': JSON.stringify(usual) }), 'config.json'),
    };

    const { requests, ended } = await project.spawnWithModel([blocked], ['fix', TASK], { env });

    assert.match((await ended).stderr, /\.mcp\.json is inside the workspace/);
    assert.ok(hasTracker(requests[0]));
    assert.ok(!JSON.stringify(requests[0].body.tools).includes('planted'));
  });
});
