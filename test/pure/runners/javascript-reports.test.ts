import assert from 'node:assert/strict';
import fc from 'fast-check';
import { testReportSchema } from '../../../src/core/domain/tests';
import { expandCommand } from '../../../src/core/project/commands/stages';
import { FailureReader } from '../../../src/core/runners/javascript/failure-reader';
import { readJestResults } from '../../../src/core/runners/jest/results';
import { nodeTest } from '../../../src/core/runners/node-test';
import { readTap } from '../../../src/core/runners/tap/tap-text';
import { tempFolder, writeFiles } from '../../support/folders';

const SEEDED = { seed: 20, numRuns: Number(process.env.PROOFLOOP_FUZZ_RUNS ?? 100) };
const root = tempFolder();
const roots = { root, workspaceRoot: root };
/** Texts made of a format's own pieces, with noise between them. */
const madeOf = (...pieces) =>
  fc
    .array(
      fc.oneof({ weight: 5, arbitrary: fc.constantFrom(...pieces) }, fc.string({ unit: 'binary' })),
      { maxLength: 60, size: 'max' },
    )
    .map((all) => all.join(''));

const REPORT = [
  { type: 'begin', worker: false, isolated: true, cwd: root, file: 'a.js' },
  { type: 'test', file: 'a.js', name: 'passes', status: 'passed' },
  {
    type: 'test',
    file: 'a.js',
    name: 'fails',
    status: 'failed',
    thrown: [{ message: 'Error: x' }],
  },
  { type: 'end' },
]
  .map((record) => JSON.stringify(record))
  .join('\n');

async function readReport(text) {
  writeFiles(root, { 'reports/1.jsonl': text });
  return (await nodeTest.launch({ ...roots, reportDir: `${root}/reports` })).read();
}

describe('damaged reports of JavaScript runners', () => {
  it("has a gap wherever a hook's report is cut off", async () => {
    assert.equal((await readReport(REPORT)).gap, undefined);
    for (let length = 0; length < REPORT.length; length += 3)
      assert.ok((await readReport(REPORT.slice(0, length))).gap, `cut at ${length}`);
  });

  it("has a gap where a hook's report holds a line of anything else", () =>
    fc.assert(
      fc.asyncProperty(fc.oneof(fc.json(), fc.string({ minLength: 1 })), async (line) => {
        assert.match((await readReport(`${REPORT}\n${line}`)).gap, /malformed/);
      }),
      SEEDED,
    ));

  it("has a gap for anything but jest's results", () =>
    fc.assert(
      fc.property(fc.oneof(fc.json(), fc.string()), (text) => {
        assert.match(readJestResults(text, roots).gap, /malformed/);
      }),
      SEEDED,
    ));

  it('has a gap wherever TAP is cut off before its plan', async () => {
    const tap =
      'TAP version 14\n# Subtest: a\n    ok 1 b\n    1..1\nok 1 - a\nnot ok 2 c\n  ---\n  actual: 1\n  ...\n1..2';
    assert.equal((await readTap(tap, '')).gap, undefined);
    for (let length = 0; length < tap.length; length++)
      assert.ok((await readTap(tap.slice(0, length), '')).gap, `cut at ${length}`);
  });

  it('reads any text as TAP, and finds it whole only if it has a plan', () => {
    const pieces = [
      'TAP version 14\n',
      'ok 1 a\n',
      'not ok\n',
      '    ',
      '# Subtest: s\n',
      '1..2\n',
      '1..0\n',
      '  ---\n',
      '  a: &a [*a]\n',
      '  ...\n',
      'ok b {\n',
      '}\n',
      'Bail out!\n',
      '\n',
    ];
    return fc.assert(
      fc.asyncProperty(madeOf(...pieces), async (text) => {
        assert.ok((await readTap(text, '')).gap !== undefined || /1\.\.\d/.test(text));
      }),
      SEEDED,
    );
  });

  it('makes a valid failure of any message, stack and test source', () => {
    const code = madeOf(
      'const ',
      'lib',
      ' = ',
      "require('x')",
      'assert.ok(',
      'typeof ',
      '.a',
      ')',
      '(',
      '{',
      '\n',
      'import ',
      ' from "x"',
      'new ',
    );
    const message = madeOf(
      'TypeError: ',
      'lib.a',
      ' is not a function',
      "Cannot read properties of undefined (reading 'a')",
      "Cannot find module '",
      'imported from ',
      'file://%',
      '\n',
    );
    const stack = madeOf(
      '\n    at a.js:1:1',
      '\n    at f (a.js:0:1)',
      '\n at a.js:99999999999:1',
      '\n at file://%/x:1:1',
      '\n at \0:1:1',
    );
    return fc.assert(
      fc.asyncProperty(code, message, stack, async (source, text, frames) => {
        writeFiles(root, { 'a.js': source });
        const failure = await new FailureReader(roots).ofTest(
          {
            type: 'test',
            file: 'a.js',
            name: 'a',
            status: 'failed',
            thrown: [{ message: text, stack: frames }],
          },
          root,
        );
        testReportSchema.shape.errors.parse([{ file: '', failure }]);
      }),
      SEEDED,
    );
  });

  it('follows any Makefile and script to a bounded number of stages', () => {
    const text = madeOf(
      'test:',
      ' test',
      '\n\t',
      'make test',
      'npm test',
      ' && ',
      '$(A)',
      'A = $(A)$(A)\n',
      '\n',
      "'",
      '(',
      'sh -c ',
      'cd ..',
      'yarn ',
      'pnpm -r ',
      'run-s *',
    );
    return fc.assert(
      fc.asyncProperty(text, text, async (makefile, test) => {
        writeFiles(root, {
          Makefile: makefile,
          'package.json': JSON.stringify({ scripts: { test }, workspaces: [test] }),
        });
        assert.ok((await expandCommand(root, 'npm test; make test')).stages.length <= 2000);
      }),
      SEEDED,
    );
  });
});
