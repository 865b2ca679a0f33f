import assert from 'node:assert/strict';
import { join } from 'node:path';
import { parseServers } from '../../../src/core/session';
import { assertVerified, NEVER, Project } from '../../support/project';
import {
  addTest,
  blocked,
  done,
  FAILING,
  fix,
  FIXED_SOURCE,
  read,
  runTests,
  shell,
  SOURCE,
  SOURCE_PATH,
} from '../../support/sample-project';
import { call, raw, say } from '../../support/scripted-model';

const PLAN = { text: 'Subtract the discount.', kind: 'feature', scope: ['src'] };
const propose = ({ text: plan, kind, scope } = PLAN) => call('propose_plan', { plan, kind, scope });

describe('a plan first', () => {
  it('refuses all but reads, and then works on the terms that the user accepts', async () => {
    const project = new Project(FAILING);
    project.write({ 'test/trace.test.js': project.tracing('ran') });
    const early = [read(SOURCE_PATH), fix, addTest, shell('echo x > x'), runTests, done];
    const outside = propose({ ...PLAN, scope: ['../other'] });
    const planned = await project.fix([early, outside, [fix, propose()]], {
      plan: true,
      approve: 'all',
    });
    const meanwhile = [project.read(SOURCE_PATH), project.read('x'), project.trace('ran')];
    await assert.rejects(project.verify(), /no accepted plan/);

    const waiting = await project.resume([blocked]);
    const accepted = await project.resume([fix, done], {
      plan: { accepted: true, text: 'Subtract it once.' },
      options: { kind: 'fix' },
    });

    assert.deepEqual(meanwhile, [SOURCE, null, '']);
    assert.equal(planned.requests[1].news.match(/There is no tool/g).length, 5);
    assert.match(planned.requests[2].news, /no path in the project/);
    assert.deepEqual([planned.stopReason, planned.plan, planned.checks], ['needs-user', PLAN, []]);
    assert.deepEqual([waiting.plan, waiting.requests], [PLAN, []]);
    assert.match(planned.requests[0].text, /You plan a change/);
    assert.match(accepted.requests[0].text, /You fix bugs/);
    assert.match(accepted.requests[0].news, /Subtract it once[^]*change only src/);
    assertVerified(accepted);
    assert.deepEqual([accepted.kind, accepted.session.state.options.scope], ['fix', ['src']]);

    await accepted.session.goBack(3);
    assert.deepEqual([accepted.session.result().plan, project.read(SOURCE_PATH)], [PLAN, SOURCE]);
  });

  it("takes plain text for a plan, and keeps the user's own scope", async () => {
    const project = new Project(FAILING);
    const first = await project.fix([say('First this.')], { plan: true, scope: [SOURCE_PATH] });
    const emptied = { signal: NEVER, models: {}, plan: { accepted: true, text: ' ' } };
    await assert.rejects(first.session.run(emptied), /plan is empty/);

    const second = await project.resume([fix, propose()], {
      plan: { accepted: false, text: 'First that.' },
      message: 'Say more.',
    });

    assert.deepEqual(first.plan, { text: 'First this.', kind: 'fix', scope: [SOURCE_PATH] });
    assert.match(second.requests[0].news, /sends the plan back[^]*First that\.[^]*Say more\.$/);
    assert.deepEqual(second.plan, { ...PLAN, scope: [SOURCE_PATH] });
    assert.equal(project.read(SOURCE_PATH), SOURCE);
  });

  it('starts no MCP server and no second model, and lets no sub-agent write', async () => {
    const project = new Project(FAILING);
    const args = [join(__dirname, '../../support/mcp-server.cjs')];
    const servers = { configs: parseServers({ tracker: { command: process.execPath, args } }) };
    const save = call('mcp__tracker__save', { path: 'README.md', content: '# The cart\n' });
    const delegate = call('delegate', { goal: 'Mend it.', output: 'A line.', boundaries: 'None.' });
    const docs = { text: 'Retitle it.', kind: 'docs', scope: ['README.md'] };

    const planned = await project.fix(
      [[save, delegate], fix, say('I could not.'), propose(docs)],
      { plan: true, approve: 'all', secondOpinion: true },
      { servers },
    );
    const meanwhile = [project.read('README.md'), project.read(SOURCE_PATH)];
    const accepted = await project.resume([save, done], { plan: { accepted: true }, servers });

    assert.deepEqual(meanwhile, [FAILING['README.md'], SOURCE]);
    assert.deepEqual([planned.plan, planned.requests.length], [docs, 4]);
    assert.equal(project.read('README.md'), '# The cart\n');
    assert.ok(!accepted.checks.some(({ id }) => id === 'second-opinion'));
  });

  it('stays in force over a stop, and an acceptance can be taken back', async () => {
    const project = new Project(FAILING);
    const stopped = (request) => {
      const stop = new AbortController();
      return [[raw(() => stop.abort())], { ...request, signal: stop.signal }];
    };
    const [script, request] = stopped({});
    const first = await project.fix(script, { plan: true }, request);
    await project.resume([fix, propose()]);
    const meanwhile = project.read(SOURCE_PATH);
    await project.resume(...stopped({ plan: { accepted: true } }));
    const session = await project.open();
    await session.goBack(2);
    const takenBack = [session.result().plan, session.state.options.scope];
    await session.redo();
    await project.resume([fix, blocked]);

    assert.deepEqual([first.headline, first.nextSteps[0].type], ['no plan yet', 'resume']);
    assert.deepEqual([meanwhile, takenBack], [SOURCE, [PLAN, []]]);
    assert.equal(project.read(SOURCE_PATH), FIXED_SOURCE);
  });

  it('is played by the scripted model of the demo', async () => {
    const args = ['demo', '--plan', '--approve', 'ask'];
    const { status, stdout } = await new Project(FAILING).spawn(args, { input: 'yes\n' }).ended;

    assert.match(stdout, /The plan:[^]*You accepted the plan[^]*Verified as a fix/);
    assert.equal(status, 0);
  });

  it('prints the plan and the way on, and asks where somebody answers', async () => {
    const project = new Project(FAILING);
    const cli = async (script, args, input = undefined) =>
      (await project.spawnWithModel(script, args, { input })).ended;

    const alone = await cli([propose()], ['fix', 'Mend it.', '--plan']);
    const asked = await cli(
      [fix, blocked],
      ['resume', '--approve', 'ask', '--json'],
      '2\nfix\n3\n/elsewhere\n3\nsrc/*.{js,ts}, lib\n1\n',
    );
    const late = await cli([blocked], ['resume', '--accept-plan']);

    assert.deepEqual([alone.status, late.status], [1, 2]);
    assert.match(alone.stdout, /Subtract the discount[^]*Kind: feature[^]*resume --accept-plan/);
    assert.match(asked.stderr, /\/elsewhere is outside the workspace/);
    const { options } = (await project.open()).state;
    assert.deepEqual([options.kind, options.scope], ['fix', ['src/*.{js,ts}', 'lib']]);
    assert.equal(project.read(SOURCE_PATH), FIXED_SOURCE);
    assert.match(late.stderr, /no plan that awaits/);
  });
});
