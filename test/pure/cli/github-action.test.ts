import assert from 'node:assert/strict';
import { flagsOfInputs } from '../../../src/cli/github/inputs';
import { lineAfterPatch } from '../../../src/cli/github/line-map';
import {
  annotationCommand,
  annotationsOf,
  outputLines,
} from '../../../src/cli/github/workflow-commands';

describe("the action's inputs", () => {
  it('become flags of check, with nothing expanded', () => {
    const flags = flagsOfInputs({
      INPUT_KIND: ' refactor\n',
      INPUT_TEST_COMMAND: 'npm test; echo "$HOME"',
      INPUT_WORKING_DIRECTORY: '',
      INPUT_OPTIONS: '--check "npm run lint"\r\n--check \'echo $(id)\' --no-strength\n',
    });
    assert.equal(flags.kind, 'refactor');
    assert.equal(flags.testCommand, 'npm test; echo "$HOME"');
    assert.deepEqual(flags.check, ['npm run lint', 'echo $(id)']);
    assert.deepEqual([flags.cwd, flags.strength, flagsOfInputs({}).strength], ['.', false, true]);
  });

  it('are refused by name where they are wrong', () => {
    assert.throws(() => flagsOfInputs({ INPUT_KIND: 'chore' }), /'chore' is invalid.*refactor/);
    assert.throws(() => flagsOfInputs({ INPUT_OPTIONS: '--nope' }), /unknown option '--nope'/);
    assert.throws(() => flagsOfInputs({ INPUT_OPTIONS: '--check a && b' }), /in quotes/);
  });
});

describe("the action's annotations", () => {
  it('keep names and text from the branch on one line, as text', () => {
    const line = annotationCommand({
      level: 'error',
      title: 'a: b',
      file: 'x,line=1::y\n%0A.js',
      line: 3,
      message: '100%\r\n::warning::z\r',
    });
    assert.equal(
      line,
      '::error file=x%2Cline=1%3A%3Ay\\n%250A.js,line=3,title=a%3A b::100%25%0A::warning::z\\r',
    );
    assert.equal(
      outputLines({ headline: 'a\nverdict=verified' }),
      'headline=a\\nverdict=verified\n',
    );
  });

  it('name each finding, each failure without one, and as many untested lines as GitHub shows', () => {
    const finding = { id: 'f1', summary: 'Odd.', files: ['a.js'], waived: false };
    const checks = [
      { id: 'tests-pass', status: 'fail', detail: 'One fails.' },
      { id: 'fix-proven', status: 'pending', detail: 'Waits.' },
      {
        id: 'no-shortcuts',
        status: 'fail',
        findings: [{ ...finding, location: { file: 'b.js', line: 2 } }],
      },
      { id: 'tests-intact', status: 'waived', findings: [{ ...finding, waived: true }] },
    ];
    const unrun = Array.from({ length: 12 }, (_, index) => ({ file: 'c.js', line: index + 1 }));
    const nextSteps = [{ type: 'set-kind', kind: 'refactor' }];
    const annotations = annotationsOf(
      { checks, strength: { survivors: [], unrun }, nextSteps },
      'app/',
    );
    assert.deepEqual(
      annotations.map(({ level, file, line }) => [level, file, line]),
      [
        ['error', undefined, undefined],
        ['error', 'app/b.js', 2],
        ...unrun.slice(0, 10).map(({ line }) => ['warning', 'app/c.js', line]),
        ['notice', 'app/a.js', undefined],
        ['notice', undefined, undefined],
      ],
    );
  });

  it("move from the merge's lines to the branch's", () => {
    const patch = '@@ -1,2 +0,0 @@\n-a\n-b\n@@ -5,0 +4 @@\n+c\n@@ -8 +7,3 @@\n-d\n+e\n+f\n+g\n';
    const lines = [1, 3, 5, 6, 8, 9].map((line) => lineAfterPatch(patch, line));
    assert.deepEqual(lines, [1, 1, 3, 5, 7, 10]);
  });
});
