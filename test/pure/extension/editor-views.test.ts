import assert from 'node:assert/strict';
import manifest from '../../../package.json';
import { CHECK_TOOL } from '../../../src/core/session';
import { mendingMessage, placedFindings } from '../../../src/extension/diagnostics/placed-findings';
import { CHECK_TOOL_NAME } from '../../../src/extension/names';
import { lineOf, listedTests } from '../../../src/extension/testing/listed-tests';
import { failed, passed } from '../checks/states';

const finding = (more) => ({ id: 'f', summary: 'It is odd.', files: [], waived: false, ...more });
const placed = (...findings) =>
  placedFindings({ checks: [{ title: 'Check', remedy: { action: 'Even it.' }, findings }] });

describe('findings as diagnostics', () => {
  it('are at their line, or else on the first of their file', () => {
    const found = placed(
      finding({ files: ['a.js'], location: { file: 'b.js', line: 7 } }),
      finding({ files: ['a.js', 'c.js'] }),
    );

    assert.deepEqual(
      found.map(({ file, line }) => `${file}:${line}`),
      ['b.js:7', 'a.js:1'],
    );
  });

  it('leave out what is waived, and what is about no known file', () => {
    const waived = finding({ files: ['a.js'], waived: true });

    assert.deepEqual(placed(waived, finding({}), finding({ files: [''] })), []);
  });

  it('name their place to the model, and not beside their line', () => {
    const location = { file: 'a.js', line: 7 };
    const [found] = placed(finding({ summary: '`a.js:7` is odd.', location }));

    assert.equal(found.text, 'This line is odd.');
    assert.equal(
      mendingMessage(found),
      'Mend this finding at a.js:7. This line is odd.\n\nEven it.',
    );
  });
});

describe('the tests in the Testing view', () => {
  const suite = (status, ...tests) => ({ id: 'tests-pass', status, tests });
  const proof = (status, ...tests) => ({ id: 'fix-proven', status, tests });
  const opinion = { id: 'second-opinion', status: 'fail', tests: [failed('hidden')] };
  const cases = [
    ['those that fail', [suite('fail', failed('a')), proof('pending')], ['a']],
    ['those that prove', [suite('pass', passed('flaky')), proof('pass', passed('a'))], ['a']],
    ['waived failures too', [suite('waived', failed('a')), proof('pass', passed('b'))], ['a', 'b']],
    ['none of a refused proof', [suite('pass'), proof('fail', passed('a'), failed('b'))], []],
    ["none of a second opinion's", [suite('pass'), opinion], []],
    ['unknown once the files change', [suite('stale'), proof('stale')], undefined],
  ];
  for (const [title, checks, names] of cases) {
    it(`are ${title}`, () => {
      assert.deepEqual(
        listedTests(checks)?.map(({ name }) => name),
        names,
      );
    });
  }

  it('take no line from a failure in another file', () => {
    const failingIn = (file) => failed('a', 'a.test.js', { location: { file, line: 9 } });

    assert.equal(lineOf(failingIn('a.test.js')), 9);
    assert.equal(lineOf(failingIn('a.js')), undefined);
  });
});

describe('the language model tool', () => {
  it("is declared in the words of the MCP server's, for trusted workspaces", () => {
    const [{ name, modelDescription, inputSchema, when }] = manifest.contributes.languageModelTools;

    assert.equal(name, CHECK_TOOL_NAME);
    assert.equal(modelDescription, CHECK_TOOL.description);
    assert.equal(inputSchema.properties.base.description, CHECK_TOOL.baseDescription);
    assert.deepEqual(Object.keys(inputSchema.properties), ['base', 'folder']);
    assert.equal(when, 'isWorkspaceTrusted');
  });
});
