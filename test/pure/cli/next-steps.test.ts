import assert from 'node:assert/strict';
import { commandsFor } from '../../../src/cli/next-steps';

const waive = (kind, ...files) => ({ type: 'waive', findings: [{ id: 'a1b2', kind, files }] });
const verify = (offerFresh) => ({ type: 'verify', offerFresh });

describe('the commands for the next steps', () => {
  const cases = {
    'none for a review': [[{ type: 'review' }], []],
    'a base': [[{ type: 'name-base' }], ['proofloop check --base REVISION']],
    'resume, verify and undo': [
      [{ type: 'resume' }, verify(false), verify(false), { type: 'undo' }],
      ['proofloop resume [--message TEXT]', 'proofloop verify', 'proofloop undo'],
    ],
    'fresh test runs': [[verify(true)], ['proofloop verify [--fresh]']],
    'a waiver in place of fresh test runs': [
      [waive('preexisting-failure'), verify(true)],
      ['proofloop verify --allow-preexisting'],
    ],
    'one verify for a waiver and an unknown action': [
      [{ type: 'settle' }, waive('preexisting-failure')],
      ['proofloop verify --allow-preexisting --settle done|failed'],
    ],
    'another kind first, and no proof last': [
      [{ type: 'set-kind', kind: 'refactor' }, verify(false), { type: 'waive-proof' }],
      ['proofloop verify --kind refactor', 'proofloop verify', 'proofloop verify --no-proof'],
    ],
    'a changed test by its file': [
      [waive('test-change', 'test/a.test.js')],
      ['proofloop verify --accept-test-change test/a.test.js'],
    ],
    'a changed test by its id, where the name would need quoting': [
      [waive('test-change', 'test/$(a b).js')],
      ['proofloop verify --waive a1b2'],
    ],
  };
  for (const [name, [steps, commands]] of Object.entries(cases)) {
    it(`offer ${name}`, () => assert.deepEqual(commandsFor(steps), commands));
  }
});
