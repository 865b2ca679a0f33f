import assert from 'node:assert/strict';
import { Command } from 'commander';
import {
  addCheckFlags,
  addCommonFlags,
  addConversationFlags,
  addModelFlags,
} from '../../../src/cli/flags';
import { parseUserOptions, withUserOptions } from '../../../src/cli/user-options';

function optionsFor(text, args = [], env = {}) {
  const command = new Command();
  for (const add of [addCommonFlags, addModelFlags, addConversationFlags, addCheckFlags])
    add(command);
  command.parse(args, { from: 'user' });
  const usual = parseUserOptions(text, [...command.options], 'config.json');
  return withUserOptions(command, usual, env);
}

describe("the user's usual options", () => {
  it('are read as their flags are, under either spelling, with comments', () => {
    const { model, maxTurns, check, followUp, explain } = optionsFor(`{\r
      // mine\r
      "model": "a", "maxTurns": 9, "check": "make lint", "follow-up": false, "--explain": true,\r
    }`);

    assert.deepEqual(
      [model, maxTurns, check, followUp, explain],
      ['a', 9, ['make lint'], false, true],
    );
    assert.equal(optionsFor('{"no-follow-up": true}').followUp, false);
    assert.equal(optionsFor('').followUp, true);
  });

  it('give way to flags and variables, and add to the allow-list', () => {
    const text = '{"model": "a", "base-url": "http://a", "check": ["x", "y"], "allow": ["p"]}';
    const args = ['--model', 'b', '--check', 'z', '--allow', 'q'];

    const { model, baseUrl, check, allow } = optionsFor(text, args, { PROOFLOOP_BASE_URL: 'b' });

    assert.deepEqual([model, baseUrl, check, allow], ['b', undefined, ['z'], ['p', 'q']]);
  });

  const faults = {
    '{\n"model" "a"}': /config\.json: Line 2 is not valid JSON/,
    '[]': /one object/,
    null: /one object/,
    '{"modle": "a"}': /no option `modle`/,
    '{"apiKey": "sk-1"}': /PROOFLOOP_API_KEY/,
    '{"max-turns": 0}': /`max-turns` is wrong\. It must be a whole number above 0/,
    '{"sandbox": "on"}': /auto, strict, off/,
    '{"explain": "yes"}': /true or false/,
    '{"model": ["a"]}': /no list/,
    '{"model": null}': /a text or a number/,
    '{"no-proof": true}': /only be a flag/,
    '{"to-turn": 2}': /only be a flag/,
    '{"waive": ["a"]}': /only be a flag/,
  };
  for (const [text, message] of Object.entries(faults)) {
    it(`name the fault in ${JSON.stringify(text)}`, () =>
      assert.throws(() => optionsFor(text), message));
  }
});
