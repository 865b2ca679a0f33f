import assert from 'node:assert/strict';
import { editText } from '../../../src/cli/patch-text';

const plain = (text) => text;
const style = { bold: plain, dim: plain, red: plain, green: plain, yellow: plain };
const added = (path, count) => ({
  path,
  patch: `--- /dev/null\n+++ b/${path}\n@@ -0,0 +1,${count} @@\n${'+word\r\n'.repeat(count)}`,
});
const shown = (patches, namedPath) => editText(patches, style, namedPath).map((l) => l.trim());

describe("an edit's diff", () => {
  it('names only the files that the call does not', () => {
    assert.deepEqual(shown([added('a', 1), added('b', 1)], 'a'), [
      '@@ -0,0 +1,1 @@',
      '+word',
      'b',
      '@@ -0,0 +1,1 @@',
      '+word',
    ]);
  });

  it('says how much it leaves out', () => {
    assert.match(shown([added('a', 100)], 'a').at(-1), /61 more lines/);
    const many = Array.from({ length: 10 }, (_, index) => added(`f${index}`, 1));
    assert.match(shown(many, 'a').at(-1), /2 more files/);
  });

  it('shows no line of a secret file', () =>
    assert.doesNotMatch(shown([added('.env', 1)], '.env').join(), /word/));
});
