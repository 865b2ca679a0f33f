// The parts of the wire contract that the loop keeps.
import assert from 'node:assert/strict';
import { Project } from '../../support/project';
import { blocked, FAILING } from '../../support/sample-project';
import { raw } from '../../support/scripted-model';
import { finish, fragment } from '../../support/model-wire';
import { stream } from './service';

const reading = (path, ...ids) =>
  raw(
    stream(
      ...ids.map((id, index) => fragment({ index, id }, 'read_file', JSON.stringify({ path }))),
      finish('tool_calls'),
    ),
  );

describe('the history that a run sends', () => {
  it('has ids that Mistral accepts, each with one result, though the service blanks and repeats its own', async () => {
    const { requests } = await new Project(FAILING).fix([
      reading('README.md', '', 'x'),
      reading('package.json', 'x', 'x'),
      blocked,
    ]);

    const { messages } = requests[2].body;
    const ids = messages.flatMap((message) => message.tool_calls ?? []).map(({ id }) => id);
    assert.equal(new Set(ids).size, 4);
    for (const id of ids) assert.match(id, /^[a-zA-Z0-9]{9}$/);
    assert.deepEqual(
      messages.filter(({ role }) => role === 'tool').map((message) => message.tool_call_id),
      ids,
    );
  });

  it('counts against the token budget though the service reports no usage', async () => {
    const run = await new Project(FAILING).fix(
      [reading('README.md', 'x'), reading('package.json', 'y'), blocked],
      { maxTokens: 100 },
    );

    assert.equal(run.stopReason, 'budget');
  });
});
