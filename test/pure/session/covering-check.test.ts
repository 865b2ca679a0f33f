import assert from 'node:assert/strict';
import { isCoveredByCheck } from '../../../src/core/session';
import { tempFolder } from '../../support/folders';

describe("a problem of the editor's", () => {
  const scripts = { test: 'npm run types && node --test', types: 'tsc -p .', lint: 'eslint .' };
  for (const [tool, extraChecks, expected] of [
    ['ts', [], true],
    ['eslint', [], false],
    ['eslint', ['npm run lint'], true],
    ['Mypy', ['python -m mypy src'], true],
    ['rustc', ['ruff check'], false],
    ['json', ['npm run lint'], false],
  ] as const) {
    it(`from ${tool} is ${expected ? '' : 'not '}covered by the tests and [${extraChecks}]`, async () => {
      const root = tempFolder({ 'package.json': JSON.stringify({ scripts }) });

      assert.equal(await isCoveredByCheck(root, { extraChecks: [...extraChecks] }, tool), expected);
    });
  }
});
