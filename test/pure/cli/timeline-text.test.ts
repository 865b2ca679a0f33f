import assert from 'node:assert/strict';
import { describeAction } from '../../../src/cli/timeline-text';

const same = (text) => text;
const PLAIN = { bold: same, dim: same, red: same, green: same, yellow: same };
const session = {
  result: () => ({ checks: [{ id: 'tests-pass' }, { id: 'check:npm run lint' }] }),
};

function linesFor(name, json, status, output) {
  const action = { call: { name, arguments: json }, status, result: { output } };
  return describeAction(action, session, PLAIN);
}

describe('describeAction', () => {
  it('names what a call was about, and copes with arguments that are no JSON', () => {
    assert.deepEqual(linesFor('read_file', '{"path":"a.js"}', 'done', 'text'), [
      '  ✓ read_file a.js',
    ]);
    assert.deepEqual(linesFor('read_file', '{"pa', 'failed', 'Bad.\nMore'), [
      '  ✗ read_file → Bad.',
    ]);
  });

  it('gives a rejected finish a line for each failed check, however that is worded', () => {
    const output = [
      'No.',
      'The check tests-pass is not met.\nMend it.\nFAILED `one`',
      'FAILED `two`',
      'check:npm run lint fails: it exited 1.',
    ].join('\n\n');

    assert.deepEqual(linesFor('finish', '{}', 'failed', output), [
      '  ✗ finish → No.',
      '      The check tests-pass is not met.',
      '      check:npm run lint fails: it exited 1.',
    ]);
  });
});
