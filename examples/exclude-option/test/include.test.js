const assert = require('node:assert');
const { test } = require('node:test');
const { pickFiles } = require('../src/pick');

test('keeps every file by default', () => {
  assert.deepStrictEqual(pickFiles(['app.js', 'notes.md']), ['app.js', 'notes.md']);
});

test('include keeps only matching files', () => {
  assert.deepStrictEqual(pickFiles(['app.js', 'notes.md'], { include: ['.js'] }), ['app.js']);
});
