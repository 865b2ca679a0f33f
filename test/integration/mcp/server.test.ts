import assert from 'node:assert/strict';
import { join } from 'node:path';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { DIST } from '../../support/folders';
import { Project, until } from '../../support/project';
import { FAILING, FIXED_SOURCE, SOURCE, SOURCE_PATH } from '../../support/sample-project';
import { describeOnPosix, isAlive, until as eventually } from '../process/support';

const serverArgs = (testCommand) => ['mcp', '--sandbox', 'off', '--test-command', testCommand];

async function connect(project, testCommand) {
  const client = new Client({ name: 'test', version: '1' });
  const transport = new StdioClientTransport({
    command: process.execPath,
    args: [join(DIST, 'cli.js'), ...serverArgs(testCommand)],
    cwd: project.root,
    env: { PROOFLOOP_HOME: project.home, PROOFLOOP_CONFIG: '' },
  });
  await client.connect(transport);
  const check = (args = {}, options = {}) =>
    client.callTool({ name: 'check', arguments: args }, options);
  return { client, check };
}

/** Its tests never end. */
function hangingProject() {
  const project = new Project(FAILING);
  const hang = `${project.tracing('pid', '`${process.pid} `')} setTimeout(() => {}, 60000);`;
  project.write({ [SOURCE_PATH]: FIXED_SOURCE, 'hang.js': hang });
  return project;
}

describe('proofloop mcp', () => {
  it("gives the SDK's client verdicts with progress, one at a time, and takes no other argument", async () => {
    const project = new Project(FAILING);
    const { client, check } = await connect(project, 'node --test');
    try {
      const { tools } = await client.listTools();
      assert.deepEqual(Object.keys(tools[0].inputSchema.properties), ['base']);
      for (const args of [{ kind: 'refactor' }, { noProof: true }, { base: '--no-such' }]) {
        assert.equal((await check(args)).isError, true);
      }

      project.write({ [SOURCE_PATH]: SOURCE.replace('return sum', 'return sum + 0') });
      const refused = await check();
      assert.match(refused.content[0]['text'], /not verified[^]*tests-pass fails/);
      assert.doesNotMatch(JSON.stringify(refused), /--waive|--no-proof/);

      project.write({ [SOURCE_PATH]: FIXED_SOURCE });
      const reports = [];
      const onprogress = ({ progress }) => reports.push(progress);
      const [plain, based] = await Promise.all([
        check({}, { onprogress }),
        check({ base: 'HEAD~0' }),
      ]);
      assert.equal(plain.structuredContent['verdict'], 'verified');
      assert.deepEqual(reports.slice(0, 2), [1, 2]);
      assert.equal(based.structuredContent['verdict'], 'verified');
      assert.match(based.structuredContent['summary'], /since HEAD~0 \(commit \w+\).*a named base/);
    } finally {
      await client.close();
    }
  });
});

describeOnPosix('proofloop mcp, while the tests run', () => {
  it('ends them when the call is cancelled, and serves on', async () => {
    const project = hangingProject();
    const { client, check } = await connect(project, 'node hang.js');
    try {
      const cancel = new AbortController();
      const cancelled = assert.rejects(check({}, { signal: cancel.signal }));
      await until(() => project.trace('pid'));
      cancel.abort();
      await cancelled;

      await eventually(async () => !(await isAlive(parseInt(project.trace('pid')))));
      assert.match((await check({ base: 'no-such' })).content[0]['text'], /no-such/);
    } finally {
      await client.close();
    }
  });

  it('ends them and exits when its input closes, having printed nothing but the protocol', async () => {
    const project = hangingProject();
    const { child, ended } = project.spawn(serverArgs('node hang.js'));
    const send = (message) =>
      child.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`);
    const clientInfo = { name: 'test', version: '1' };
    send({
      id: 1,
      method: 'initialize',
      params: { protocolVersion: '2025-06-18', capabilities: {}, clientInfo },
    });
    send({ id: 2, method: 'tools/call', params: { name: 'check', _meta: { progressToken: 0 } } });
    await until(() => project.trace('pid'));

    child.stdin.end();

    const { status, stdout } = await ended;
    assert.equal(status, 0);
    for (const line of stdout.trimEnd().split('\n')) assert.equal(JSON.parse(line).jsonrpc, '2.0');
    assert.equal(await isAlive(parseInt(project.trace('pid'))), false);
  });
});
