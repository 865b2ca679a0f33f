import assert from 'node:assert/strict';
import { join } from 'node:path';
import { runInThisContext } from 'node:vm';
import { FailureReader } from '../../../src/core/runners/javascript/failure-reader';
import { describeThrown } from '../../../src/hooks/report';
import { tempFolder, writeFiles } from '../../support/folders';
import { KINDS_WITH_ASSERT, OLD_LIBRARY, REQUIRES } from '../../support/javascript-failures';

const root = tempFolder();
const roots = { root, workspaceRoot: root };

/** Evaluates a CommonJS module in this process, with real stacks. */
function load(file, code) {
  const exports = {};
  const require = (name) => {
    if (name === 'assert') return assert;
    if (name === './lib') return load('lib.js', OLD_LIBRARY);
    throw new Error(`Cannot find module '${name}'\nRequire stack:\n- ${join(root, file)}`);
  };
  const options = { filename: join(root, file), lineOffset: -1 };
  runInThisContext(`(exports, require) => {\n${code}\n}`, options)(exports, require);
  return exports;
}

async function kindOf(file, code, thrown) {
  writeFiles(root, { [file]: code });
  const record = { type: 'test', file, name: 'a', status: 'failed', thrown: [thrown] };
  return (await new FailureReader(roots).ofTest(record, root)).kind;
}

async function kindWhenRun(code) {
  const error = await load('a.test.js', code)
    .test()
    .catch((error) => error);
  assert.ok(error, `It passed: ${code}`);
  return kindOf('a.test.js', code, describeThrown(error));
}

const STRING_OR_PATTERN = /('[^']*'|\/too deep\/)/;
const outsideStrings = (change) => (code) =>
  code
    .split(STRING_OR_PATTERN)
    .map((part, at) => (at % 2 === 0 ? change(part) : part))
    .join('');
const SIGN = /\?\.|[(),.[\]]/g;

const FORMATS = {
  'as written': (code) => code,
  'on one line': (code) => code.replaceAll('\n', ' '),
  'with a line for each sign': outsideStrings((code) => code.replace(SIGN, '$&\n\t')),
  'with spaces around signs': outsideStrings((code) => code.replace(SIGN, ' $& ')),
  'with double quotes and CRLF': (code) => code.replaceAll("'", '"').replaceAll('\n', '\r\n'),
  'with comments that look like code': outsideStrings((code) =>
    code.replaceAll('(', "( /* é😀 assert.ok(lib.added); typeof x === 'function' */ "),
  ),
};

describe('the kind of a JavaScript failure', () => {
  for (const [format, apply] of Object.entries(FORMATS)) {
    it(`tells a new symbol from a bug in a test ${format}`, async () => {
      const kinds = {};
      for (const body of Object.keys(KINDS_WITH_ASSERT)) {
        // Line breaks before `=>` are not allowed.
        const code = apply(`${REQUIRES}exports.test = async () => {\n${body};\n};`);
        kinds[body] = await kindWhenRun(code.replace(/\)\s+=>/g, ') =>'));
      }

      assert.deepEqual(kinds, KINDS_WITH_ASSERT);
    });
  }

  const failedOnLine = (file, line, actual, column = 1) => ({
    message: 'AssertionError: not equal',
    stack: `    at ${file}:${line}:${column}`,
    actual,
    expected: '3',
  });

  it("sees through TypeScript's casts", async () => {
    const head = "import * as lib from './lib';\n";
    for (const subject of ['(lib as any).ADDED', '(<any>lib).ADDED', "lib!['ADDED'] as number"]) {
      const code = `${head}assert.equal(${subject}, 3);`;
      const kind = await kindOf('a.test.ts', code, failedOnLine('a.test.ts', 2, 'undefined'));

      assert.equal(kind, 'missing-symbol', subject);
    }
  });

  it('finds the statement by its line where the column is unknown', async () => {
    const code = "const lib = require('./lib');\nt.test('a', (t) => { t.equal(lib.ADDED, 3); });";
    const thrown = failedOnLine('a.test.js', 2, 'undefined', 0);

    assert.equal(await kindOf('a.test.js', code, thrown), 'missing-symbol');
  });

  for (const [what, code] of Object.entries({
    'does not parse': 'assert.equal(value |> read(%) ## 1, 3);',
    'is too large': `assert.equal(read(), 3); // ${'x'.repeat(1_000_000)}`,
  })) {
    it(`takes only a wrong value for a real failure where the test ${what}`, async () => {
      const kindFor = (actual) => kindOf('a.test.js', code, failedOnLine('a.test.js', 1, actual));

      assert.equal(await kindFor('undefined'), 'missing-symbol');
      assert.equal(await kindFor('2'), 'failure');
    });
  }

  it('is not put in doubt by a syntax error in another statement', async () => {
    const code = 'assert.equal(read(), 3);\nfunction other() { a ## b; }';
    const thrown = failedOnLine('a.test.js', 1, 'undefined');

    assert.equal(await kindOf('a.test.js', code, thrown), 'failure');
  });
});
