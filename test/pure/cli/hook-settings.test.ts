import assert from 'node:assert/strict';
import fc from 'fast-check';
import { parse } from 'jsonc-parser';
import { AGENT_NAMES } from '../../../src/cli/agent-hooks/agents';
import { readOurCommand } from '../../../src/cli/agent-hooks/hook-command';
import { parseHookInput } from '../../../src/cli/agent-hooks/input';
import { launcherByPath } from '../../../src/cli/agent-hooks/launcher';
import {
  findOurHooks,
  isLeftEmpty,
  withOurHooks,
  withoutOurHooks,
} from '../../../src/cli/agent-hooks/settings-text';
import { fuzzing } from '../../support/fuzz';

const install = (text, agent = 'claude', launcher = 'proofloop') =>
  withOurHooks(text, agent, launcher, ['stop', 'start']);
const valueOf = (text) => {
  const errors = [];
  const value = parse(text.replace('\uFEFF', ''), errors);
  assert.deepEqual(errors, [], text);
  return JSON.parse(JSON.stringify(value));
};
const command = (line) => ({ type: 'command', command: line });
const onStop = (...hooks) => JSON.stringify({ hooks: { Stop: [{ hooks }] } }, null, 2);
const RELEASED_HOOK = 'proofloop check --stop-hook --cwd "$CLAUDE_PROJECT_DIR"';

describe("an agent's settings", () => {
  it("get each agent's own form of hook", () => {
    const stopOf = (agent, event) => valueOf(install('', agent)).hooks[event];
    const line = (agent) => `proofloop check --stop-hook --agent ${agent}`;
    assert.deepEqual(stopOf('codex', 'Stop'), [
      { hooks: [{ ...command(line('codex')), timeout: 900 }] },
    ]);
    assert.deepEqual(stopOf('gemini', 'AfterAgent'), [
      { hooks: [{ ...command(`${line('gemini')}; exit 0`), timeout: 900_000 }] },
    ]);
    assert.deepEqual(stopOf('cursor', 'stop'), [
      { command: line('cursor'), timeout: 900, loop_limit: 5 },
    ]);
    assert.deepEqual(stopOf('copilot', 'Stop'), [{ ...command(line('copilot')), timeout: 900 }]);
    assert.equal(valueOf(install('', 'cursor')).version, 1);
  });

  it('are left empty by a removal, if an install made them', () => {
    for (const agent of AGENT_NAMES) {
      assert.ok(isLeftEmpty(withoutOurHooks(install('', agent)), agent), agent);
    }
  });

  const LAYOUTS = {
    'one line': '{"model":"x","hooks":{"Stop":[{"hooks":[{"command":"say done"}]}]}}',
    'a BOM, CRLF and tabs': '\uFEFF{\r\n\t"env": {"A":   "1"},\r\n\t"list": [ 1,2 ]\r\n}',
    'a comment behind the last item': '{\n    "a": 1 // why, and }\n    // more\n}\n',
    'a block comment behind it': '{\n  "a": 1 /* one */ /* two\n  lines */\n}\n',
    'comments alone': '// mine\n{\n  // nothing yet\n}\n',
    'a brace behind the last item': '{\n  "a": 1 }',
    'a key that is there twice': '{\n  "hooks": 1,\n  "hooks": {\n    "Other": []\n  }\n}\n',
    'a commented list': '{\n  "hooks": {\n    "Stop": [\n      // none\n    ]\n  }\n}\n',
  };
  for (const [layout, text] of Object.entries(LAYOUTS)) {
    it(`with ${layout} are the same after an install and a removal`, () => {
      const installed = install(text);
      assert.equal(valueOf(installed).hooks.Stop.at(-1).hooks[0].timeout, 900);
      if (text.includes('\r\n')) assert.doesNotMatch(installed, /[^\r]\n|\n\t* /);
      assert.equal(withoutOurHooks(installed), text);
    });
  }

  it('keep every other value and byte, whatever they hold', () => {
    const settings = fc.dictionary(fc.stringMatching(/^[a-g]{1,3}$/), fc.jsonValue());
    const indent = fc.constantFrom(0, 2, 4, '\t');
    const property = fc.property(settings, indent, (value, step) => {
      const text = JSON.stringify(value, null, step);
      const { hooks, ...rest } = valueOf(install(text));
      assert.deepEqual(Object.keys(hooks), ['Stop', 'UserPromptSubmit']);
      assert.deepEqual(rest, valueOf(text));
      assert.equal(withoutOurHooks(install(text)), text);
    });
    fc.assert(property, fuzzing(60));
  });

  it('are refused, with the cause, where they do not parse or have another shape', () => {
    assert.throws(() => install('{\n  "a": 1,\n}'), /Line 3 is not valid JSON/);
    assert.throws(() => install('[]'), /does not hold an object/);
    assert.throws(() => install('{"hooks": null}'), /"hooks" is not an object/);
    assert.throws(() => install('{"hooks": {"Stop": {}}}'), /"hooks.Stop" is not a list/);
  });

  it("lose a hand-written hook at any place, and none of the user's", () => {
    const [mine, other] = [command('npm run lint'), command('echo proofloop check')];
    const ours = command(RELEASED_HOOK);
    const direct = { command: 'node', args: ['/a b/cli.js', 'check', '--stop-hook'] };
    for (const hooks of [
      [ours, mine, other],
      [mine, direct, other],
      [mine, other, ours, ours],
    ]) {
      assert.equal(withoutOurHooks(onStop(...hooks)), onStop(mine, other));
    }
  });

  it("keep a hook that runs something of the user's too", () => {
    const text = onStop(command(`npm run lint && ${RELEASED_HOOK}`));
    assert.equal(withoutOurHooks(text), text);
    assert.ok(findOurHooks(text)[0].isShared);
  });

  it('get the new path of a proofloop that has moved, and keep the flags that were added', () => {
    const withFlags = (launcher) =>
      install('', 'claude', launcher).replace('claude"', 'claude --affected"');
    const [old, moved] = ["/old/node '/a b/cli.js'", '/new/node /c/cli.js'];
    assert.equal(withOurHooks(withFlags(old), 'claude', moved, []), withFlags(moved));
    assert.equal(withOurHooks(withFlags('proofloop'), 'claude', moved, []), withFlags('proofloop'));
  });
});

describe("a hook's command", () => {
  it('names a path with spaces in a form that the shells of the platform read', () => {
    assert.equal(
      launcherByPath('/n/node', "/o'x y/cli.js", 'linux'),
      "/n/node '/o'\\''x y/cli.js'",
    );
    const onWindows = launcherByPath('C:\\n\\node.exe', 'C:\\A B\\cli.js', 'win32');
    assert.equal(onWindows, 'node "C:/A B/cli.js"');
    const written = `${onWindows} check --stop-hook --agent codex`;
    assert.equal(readOurCommand(written).fixedLauncher, onWindows);
    assert.throws(() => launcherByPath('node', 'C:\\$x\\cli.js', 'win32'), /would misread/);
  });

  it('is known however proofloop is started', () => {
    for (const start of [
      'npx -y proofloop@0.1.0',
      'cd app && proofloop',
      '& "C:\\a b\\proofloop.cmd"',
    ]) {
      assert.equal(readOurCommand(`${start} check --stop-hook`)?.isShared, false, start);
    }
    assert.equal(readOurCommand('other-tool check --stop-hook'), undefined);
  });
});

describe("a hook's answer", () => {
  const blockFor = (input, agent = undefined) =>
    parseHookInput(JSON.stringify(input), agent).caller.sendBack('why');
  const block = { decision: 'block', reason: 'why' };
  const forCopilot = { ...block, hookSpecificOutput: { hookEventName: 'Stop', ...block } };

  it('has the fields that the named agent reads', () => {
    assert.deepEqual(blockFor({}, 'codex'), block);
    assert.deepEqual(blockFor({}, 'cursor'), { followup_message: 'why' });
    assert.deepEqual(blockFor({}, 'gemini'), { decision: 'deny', reason: 'why' });
    assert.deepEqual(blockFor({}, 'copilot'), forCopilot);
  });

  it("suits Cursor and Copilot where they run Claude Code's hook", () => {
    assert.deepEqual(blockFor({ hook_event_name: 'Stop' }), block);
    assert.deepEqual(blockFor({ loop_count: 0 }, 'claude'), { ...block, followup_message: 'why' });
    assert.deepEqual(blockFor({ hook_event_name: 'Stop', timestamp: 'now' }), forCopilot);
  });
});
