import assert from 'node:assert/strict';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describeWithPackage, nodeProject, outcomes, runIn } from '../support/toolchains';

const HEAD = "import { beforeAll, describe, expect, it } from 'vitest';\n";

describeWithPackage('vitest', () => {
  it('reports tests, files that do not load and unhandled errors, past --bail and a reporter of its own', async () => {
    const root = nodeProject('vitest --bail 1 --reporter=dot || true', {
      'a.test.ts': `${HEAD}describe('outer', () => { it('passes', (): void => { Promise.reject(new Error('stray')); });
        it('fails', () => expect(1).toBe(2)); it.skip('skipped', () => {}); it.todo('later'); it.fails('known', () => expect(1).toBe(2)); });
        describe('set up badly', () => { beforeAll(() => { throw new Error('no database'); }); it('never began', () => {}); });`,
      'b.test.ts': "import './added';",
    });

    const report = await runIn(root);

    assert.deepEqual(outcomes(report), [
      'a.test.ts: outer > fails: failure',
      'a.test.ts: outer > known: todo',
      'a.test.ts: outer > later: todo',
      'a.test.ts: outer > passes: passed',
      'a.test.ts: outer > skipped: skipped',
      'a.test.ts: set up badly > never began: failure',
    ]);
    assert.deepEqual(
      report.errors.map(({ file, failure }) => [file, failure.kind]),
      [
        ['b.test.ts', 'load'],
        ['', 'failure'],
      ],
    );
    assert.deepEqual(
      [report.gap, report.runners, report.isolatesFiles],
      [undefined, ['vitest'], true],
    );
    assert.deepEqual(report.tests[1].failure.location, { file: 'a.test.ts', line: 3 });
  });

  it('shows the configuration only the arguments of the command', async () => {
    const root = nodeProject('vitest run', {
      'vitest.config.mjs':
        "export default { test: { env: { SEEN: process.argv.slice(2).join(' ') } } };",
      'a.test.js': `${HEAD}it('a', () => expect(process.env.SEEN).toBe('run'));`,
    });

    assert.deepEqual(outcomes(await runIn(root)), ['a.test.js: a: passed']);
  });

  it('runs only the selected files and names, writes no snapshot, and says when files share a process', async () => {
    const stored = '// Vitest Snapshot v1\n\nexports[`s > changed 1`] = `1`;\n';
    const root = nodeProject('vitest run test/', {
      'vitest.config.mjs': 'export default { test: { isolate: false, update: true } };',
      'test/new.test.js': `${HEAD}describe('s', () => { it('changed', () => expect(2).toMatchSnapshot()); it('added', () => expect(2).toMatchSnapshot()); it('other', () => {}); });`,
      'test/__snapshots__/new.test.js.snap': stored,
      'test/old.test.js': `${HEAD}import fs from 'fs'; fs.writeFileSync('ran', ''); it('unrelated', () => {});`,
    });

    const report = await runIn(root, 'npm test', {
      only: { files: ['test/new.test.js'], names: ['s > changed', 's > added'] },
    });

    assert.deepEqual(outcomes(report), [
      'test/new.test.js: s > added: snapshot',
      'test/new.test.js: s > changed: snapshot',
    ]);
    assert.equal(readFileSync(join(root, 'test/__snapshots__/new.test.js.snap'), 'utf8'), stored);
    assert.deepEqual(
      [existsSync(join(root, 'ran')), report.isolatesFiles, report.gap],
      [false, false, undefined],
    );
  });

  it('never passes a test whose worker was ended', async () => {
    const report = await runIn(
      nodeProject('vitest run', { 'a.test.js': `${HEAD}it('a', () => process.reallyExit(0));` }),
    );

    assert.ok(report.gap !== undefined || report.errors.length > 0);
    assert.ok(!report.tests.some(({ status }) => status === 'passed'));
  });
});
