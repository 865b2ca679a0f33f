import { parseCargoOutput } from '../../src/core/runners/cargo/report';
import { parseGoOutput } from '../../src/core/runners/go/report';
import { kindOfProblem } from '../../src/core/runners/junit/kinds';
import { parseJunit } from '../../src/core/runners/junit/cases';
import { parsePythonReport } from '../../src/core/runners/python/report';

const roots = { root: '/no/such/project', workspaceRoot: '/no/such/project' };
const capture = (output) => ({ cwd: roots.root, args: ['test'], output });
const jsonLines = (...records) => records.map((record) => `${JSON.stringify(record)}\n`).join('');
const go = (Action, Test?, Output?) => ({ Action, Package: 'm', Test, Output });

/** For each parser: a whole report of one passing and one failing test, the last text that it cannot do without, and how to parse it. */
export const REPORT_SAMPLES = {
  Python: {
    text: (message) =>
      jsonLines(
        { event: 'test', file: 'a.py', name: 'good', status: 'passed', raised: [] },
        { event: 'begin', file: 'a.py', name: 'bad' },
        {
          event: 'test',
          file: 'a.py',
          name: 'bad',
          status: 'failed',
          raised: [
            { type: '', message: `  File "a.py", line 1, in bad\nOSError: ${message}`, frames: [] },
          ],
        },
        { event: 'end', planned: 2, interrupted: false },
      ),
    endMark: 'false}',
    parse: async (text) => parsePythonReport(text, { runner: 'pytest', roots, exited: true }),
  },
  Go: {
    text: (message) =>
      jsonLines(
        go('start'),
        go('run', 'TestGood'),
        go('pass', 'TestGood'),
        go('run', 'TestBad'),
        go('output', 'TestBad', `    a_test.go:1: ${message}\n`),
        go('fail', 'TestBad'),
        go('output', undefined, 'FAIL\n'),
        go('output', undefined, 'FAIL\tm\t0.1s\n'),
        go('fail'),
      ),
    endMark: '"m"}',
    parse: (text) => parseGoOutput(capture(text), roots),
  },
  Cargo: {
    text: (
      message,
    ) => `   Doc-tests calc\n\nrunning 2 tests\ntest good ... ok\ntest a.rs - bad (line 1) ... FAILED\n\nfailures:\n\n---- a.rs - bad (line 1) stdout ----
thread 'main' panicked at a.rs:1:1:\n${message}\n\nfailures:\n    a.rs - bad (line 1)\n\ntest result: FAILED. 1 passed; 1 failed; 0 ignored; 0 measured\n`,
    endMark: 'ignored',
    parse: (text) => parseCargoOutput(capture(text), roots),
  },
  JUnit: {
    text: (message) =>
      `<testsuite name="s"><testcase name="good"/><testcase name="bad"><failure message="a &lt; b"><![CDATA[${message}]]></failure></testcase></testsuite>`,
    endMark: '</testsuite>',
    parse: (text) =>
      parseJunit(Buffer.from(text)).then(
        (tests) => ({
          tests: tests.map(({ problem, ...test }) => ({
            ...test,
            kind: problem && kindOfProblem(problem, '', roots),
          })),
          gap: undefined,
        }),
        (error) => ({ tests: [], gap: error.message }),
      ),
  },
};
