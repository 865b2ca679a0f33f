import assert from 'node:assert/strict';
import { writeFiles } from '../../support/folders';
import {
  addTest,
  blocked,
  BUG,
  done,
  edit,
  FAILING,
  FIX,
  fix,
  read,
  runTests,
  SOURCE_PATH,
  TEST_PATH,
  UNCOVERED,
} from '../../support/sample-project';
import { call, say } from '../../support/scripted-model';
import { TestPanel } from '../../support/panel';

const callsOf = (panel) =>
  [...panel.page.entries.values()].flatMap((entry) => entry.calls?.items ?? []);

const labelsOf = ({ steps }) => steps.map(({ label }) => label);

describe('the panel on an answer', () => {
  it('shows it with no checklist, and with nothing left undone', async () => {
    const panel = new TestPanel();
    const answer = call('finish', { status: 'done', summary: 'In `total`.', kind: 'answer' });
    await panel.fix(UNCOVERED, [answer], { testCommand: null });

    const { run, checks, report } = panel.page.parts;

    assert.deepEqual([run.verdict, checks], [{ text: 'answered', tone: 'neutral' }, []]);
    assert.deepEqual([report.modelSummary, report.notDone, run.steps], ['In `total`.', [], []]);
  });
});

describe('the panel on a verified fix', () => {
  const panel = new TestPanel();
  let run;
  before(async () => {
    const notes = call('update_notes', {
      confirmed: ['The discount is unused'],
      open: [],
      next: ['Subtract it'],
    });
    const tidy = edit(
      SOURCE_PATH,
      'module.exports = { total };',
      'module.exports = { total, version: 2 };',
    );
    run = await panel.fix(UNCOVERED, [
      [say('Looking.'), read(SOURCE_PATH), call('read_file', '{"path": '), notes],
      [fix, tidy, addTest],
      done,
    ]);
  });

  it('shows the verdict, the notes and the changed files', async () => {
    const {
      run: { verdict, kind, headline, steps },
      checks,
      notes,
      changes,
    } = panel.page.parts;

    assert.deepEqual(verdict, { text: 'verified', tone: 'verified' });
    assert.deepEqual([...new Set(checks.map(({ status }) => status))], ['pass']);
    assert.deepEqual(notes.next, ['Subtract it']);
    assert.deepEqual(
      changes.files.items.map(({ path, change }) => [path, change]),
      [
        [SOURCE_PATH, 'modified'],
        ['test/discount.test.js', 'added'],
      ],
    );
    assert.deepEqual((await panel.request({ kind: 'line-counts' }))[0], {
      path: SOURCE_PATH,
      added: 2,
      removed: 2,
    });
    assert.deepEqual(
      [kind, headline, steps],
      ['fix', '1 test fails on the old source and passes now.', []],
    );
  });

  it('folds each call to one line, even one whose arguments are not JSON', () => {
    const lines = callsOf(panel)
      .slice(0, 4)
      .map(({ verb, subject, status }) => [verb, subject, status]);

    assert.deepEqual(lines, [
      ['Read', SOURCE_PATH, 'done'],
      ['Read', '', 'failed'],
      ['Update notes', '', 'done'],
      ['Edit', SOURCE_PATH, 'done'],
    ]);
  });

  it('opens an edit to its own diff', async () => {
    const { patches } = await panel.request({ kind: 'call', id: callsOf(panel)[3].id });

    assert.ok(patches.items[0].patch.includes(`-${BUG}\n+${FIX}\n`));
    assert.doesNotMatch(patches.items[0].patch, /version/);
  });

  it('shows the failure that proves the fix, and does not offer to mend it', async () => {
    const index = panel
      .check('fix-proven')
      .evidence.findIndex(({ title }) => title === 'On the old source');

    const { tests } = await panel.request({ kind: 'evidence', check: 'fix-proven', index });

    assert.deepEqual(
      [tests.items[0].name, tests.items[0].status, tests.items[0].fixable],
      ['takes the discount off', 'failed', false],
    );
  });

  it('tells what the model saw, asked for and got back in a turn', async () => {
    const { input, calls } = await panel.request({ kind: 'turn', number: 2 });
    await panel.send({ type: 'open-text', source: { of: 'turn', number: 2 } });

    assert.ok(input.items.some(({ label, text }) => label === 'Result' && text.includes(BUG)));
    assert.deepEqual(
      calls.map(({ name }) => name),
      ['edit_file', 'edit_file', 'write_file'],
    );
    assert.ok(panel.texts.at(-1).text.includes(run.model.requests[1].body.messages[0].content));
  });

  it('lists first the hunk that the proof does not need, and marks the labels stale with the verdict', async () => {
    await run.session.explain({ signal: run.signal });
    assert.deepEqual(
      panel.page.parts.labels.hunks.items.map(({ label }) => label),
      ['not-needed', 'needed'],
    );

    writeFiles(run.root, { 'README.md': 'Changed.\n' });
    await run.session.refresh();

    assert.deepEqual(
      [panel.page.parts.run.verdict.tone, panel.page.parts.labels.state],
      ['stale', 'stale'],
    );
  });
});

describe('the panel on a run that stopped short', () => {
  it('links a failure to its line, offers to fix it, and reports how to go on', async () => {
    const asked = [];
    const panel = new TestPanel({ fixTest: (test) => asked.push(test) });
    await panel.fix(FAILING, [runTests, blocked]);
    const [test] = panel.check('tests-pass').tests.items;

    await panel.send({ type: 'fix-test', test: { file: test.file, name: test.name } });

    assert.deepEqual([test.failure.location, test.fixable], [{ file: TEST_PATH, line: 5 }, true]);
    assert.match(panel.check('tests-pass').evidence[0].outcome, /^1 failed · 1 passed · exit 1 · /);
    assert.equal(asked[0].name, 'takes the discount off');
    assert.deepEqual(
      [panel.page.parts.report.title, labelsOf(panel.page.parts.run)],
      ['Blocked', ['Resume']],
    );
  });

  it('still offers to resume once the run was verified again, and does not call it finished', async () => {
    const panel = new TestPanel();
    const { session, signal } = await panel.fix(FAILING, [blocked]);

    await session.verify({ signal });

    assert.deepEqual(
      [panel.page.parts.report.title, labelsOf(panel.page.parts.run)],
      ['Checked, and not done', ['Verify again', 'Resume']],
    );
  });

  it('asks for fresh test runs from its refresh button alone', async () => {
    const requests = [];
    const panel = new TestPanel({ verify: async (request) => void requests.push(request) });

    for (const action of ['verify', 'verifyAfresh']) await panel.send({ type: 'do', action });

    assert.deepEqual(requests, [undefined, { fresh: true }]);
  });

  it('waives one finding on request, and then says so in the verdict', async () => {
    const panel = new TestPanel({
      verify: (request) => run.session.verify({ ...request, signal: run.signal }),
    });
    const run = await panel.fix(UNCOVERED, [[read(SOURCE_PATH), fix], done]);
    const [finding] = panel.check('fix-proven').findings.items;

    await panel.send({ type: 'waive', finding: finding.id });

    assert.deepEqual(panel.page.parts.run.verdict, {
      text: 'verified, with a waiver',
      tone: 'waived',
    });
    assert.equal(panel.check('fix-proven').findings.items[0].waived, true);
  });
});

describe('the panel’s box', () => {
  it('steers a live run, and goes on with an ended one', async () => {
    const resumed = [];
    const panel = new TestPanel({ resume: async (message) => resumed.push(message) > 0 });
    const steerMeanwhile = async () => {
      await panel.request({ kind: 'say', text: 'Leave the README alone.' });
      return read(SOURCE_PATH);
    };
    const { model } = await panel.fix(UNCOVERED, [steerMeanwhile, blocked], { testCommand: null });

    await panel.request({ kind: 'say', text: 'Try again.' });

    assert.match(model.requests[1].text, /Leave the README alone/);
    assert.equal(
      [...panel.page.entries.values()].filter(({ text }) => text === 'Leave the README alone.')
        .length,
      1,
    );
    assert.deepEqual(resumed, ['Try again.']);
  });
});
