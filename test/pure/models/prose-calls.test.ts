import assert from 'node:assert/strict';
import { looksLikeToolCall } from '../../../src/core/models';

const TOOLS = ['read_file', 'run_tests', 'search', 'finish'];

describe('looksLikeToolCall', () => {
  it('recognises a call written as text', () => {
    const calls = [
      'I will read it.\n```json\n{\n  "name": "read_file",\n  "arguments": {"path": "a"}\n}\n```',
      "{'tool': 'run_tests'}",
      '{"name": "made_up", "arguments": {}}',
      '{"read_file": {"path": "a"}}',
      '<function=read_file><parameter=path>a</parameter></function>',
      '<tool_call>[{"name": "made_up"',
      '[TOOL_CALLS]read_file[ARGS]{}',
      '[read_file(path="a")]',
      'Next:\nrun_tests()',
      '<read_file>\n<path>a</path>',
    ];

    assert.deepEqual(
      calls.filter((text) => !looksLikeToolCall(text, TOOLS)),
      [],
    );
  });

  it('leaves an ordinary answer alone', () => {
    const answers = [
      'I used read_file and run_tests, and it is fixed.',
      'The bug was in search("a"), which ignored case.',
      'search() now ignores case.',
      'The manifest is now {"name": "my-package", "version": "1.0.0"}.',
      '',
    ];

    assert.deepEqual(
      answers.filter((text) => looksLikeToolCall(text, TOOLS)),
      [],
    );
  });
});
