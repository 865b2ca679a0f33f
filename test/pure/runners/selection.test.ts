import assert from 'node:assert/strict';
import { join } from 'node:path';
import { Selection } from '../../../src/hooks/selection';
import { tempFolder } from '../../support/folders';

const SOURCE = "describe('prices', () => { it('cost 5 €', () => fee(1 as Cents)); });";

function nameBesideSource(javascript) {
  const root = tempFolder({ 'a.test.ts': SOURCE, 'a.test.js': javascript });
  return new Selection({ root }).nameOf(join(root, 'a.test.js'));
}

describe('a JavaScript test file beside a TypeScript one of the same name', () => {
  it('goes by that one if it was compiled from it', () => {
    const compiled = 'describe("prices", () => {\n  it("cost 5 \\u20AC", () => fee(1));\n});';

    assert.equal(nameBesideSource(compiled), 'a.test.ts');
  });

  it('keeps its name if it has tests of its own', () => {
    const handWritten = "describe('prices', () => { it('are rounded', () => fee(1.5)); });";

    assert.equal(nameBesideSource(handWritten), 'a.test.js');
  });
});
