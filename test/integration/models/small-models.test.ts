// What a small model on a local server ran into in the evaluation.
import assert from 'node:assert/strict';
import { Project } from '../../support/project';
import { blocked, FAILING } from '../../support/sample-project';
import { call } from '../../support/scripted-model';

describe('a small model on a local server', () => {
  it('is offered no maxLength, for which llama.cpp drops its grammar, and is held to the limit all the same', async () => {
    const { requests } = await new Project(FAILING).fix([
      call('run_tests', { filter: 'x'.repeat(1001) }),
      blocked,
    ]);

    assert.doesNotMatch(JSON.stringify(requests[0].body.tools), /maxLength/);
    assert.match(requests[1].news, /Bad arguments for run_tests/);
  });

  it('is told what to do when it makes up the name of a test', async () => {
    const { requests } = await new Project(FAILING).fix([
      call('run_tests', { filter: 'test_last_number' }),
      blocked,
    ]);

    assert.match(
      requests[1].news,
      /No test ran with this filter\. Leave it out to run them all\.$/,
    );
  });
});
