import assert from 'node:assert/strict';
import { assertRefused, beginPatch, diffCases, patchedFiles, text } from './support';

const update = (...lines) => beginPatch('*** Update File: f.txt', ...lines);
const classes = (first, second) =>
  text(
    'class A:',
    '  def run(self):',
    `    ${first}`,
    'class B:',
    '  def run(self):',
    `    ${second}`,
  );
const TWINS = classes('pass', 'pass');
const GO = ['-    pass', '+    go()'];

describe('a Begin Patch', () => {
  diffCases({
    'applies with no @@ line': ['p\nq\n', update(' p', '-q', '+Q'), 'p\nQ\n'],
    'applies inside a shell command': [
      'p\n',
      `apply_patch <<'EOF'\n${update('-p', '+P')}EOF\n`,
      'P\n',
    ],
    'applies in a fence, with no last line': [
      'p\n',
      text('```', '*** Begin Patch', '*** Update File: f.txt', '-p', '+P', '```'),
      'P\n',
    ],
    'applies with unified headers': [
      'p\n',
      update('--- a/f.txt', '+++ b/f.txt', '@@ -7,2 +7,2 @@ gone()', '-p', '+P'),
      'P\n',
    ],
    "stays inside its anchor's block": [
      TWINS,
      update('@@ class A:', ...GO),
      classes('go()', 'pass'),
    ],
    'narrows the place with several anchors': [
      TWINS,
      update('@@ class B', '@@   def run(self):', ...GO),
      classes('pass', 'go()'),
    ],
    'may hold its anchor as context': ['p\nq\n', update('@@ q', ' p', ' q', '+r'), 'p\nq\nr\n'],
    'inserts under its anchor': ['p\nq\n', update('@@ p', '+1'), 'p\n1\nq\n'],
    'gives equal hunks to equal places in turn': [
      TWINS,
      update('@@', ...GO, '@@', '-    pass', '+    stop()'),
      classes('go()', 'stop()'),
    ],
    'takes the last match at End of File': [
      TWINS,
      update('@@', ...GO, '*** End of File'),
      classes('pass', 'go()'),
    ],
    'appends at End of File': ['p\r\n', update('@@', '+q', '*** End of File'), 'p\r\nq\r\n'],
    'is refused for several matches': [TWINS, update('@@', ...GO), /lines 3, 6/],
    'is refused when its anchor decides nothing': [
      TWINS,
      update('@@ def run(self):', ...GO),
      /lines 3, 6/,
    ],
    'is refused when its anchor is not in the file': [
      classes('pass', '1'),
      update('@@ class C:', ...GO),
      /"class C:", which is not in/,
    ],
    'is refused when it matches only above its anchor': [
      classes('pass', '1'),
      update('@@ class B:', ...GO),
      /line 3, which is before/,
    ],
    'does not go on to the next block when it is sent again': [
      classes('go()', 'pass'),
      update('@@ class A:', ...GO),
      /already in f\.txt, at line 3/,
    ],
    'is refused when an insertion has no place': ['p\n', update('@@', '+q'), /where it goes/],
    'is refused when a file has no change': ['p\n', update('@@'), /no change for f\.txt/],
  });

  it('adds, deletes and moves files', async () => {
    const patch = beginPatch(
      '*** Add File: new dir/n.txt',
      '+1',
      '+',
      '+2',
      '*** Add File: unmarked.txt',
      '- item',
      '*** Delete File: old.bin',
      '*** Update File: x',
      '*** Move to: y',
      '@@',
      '-p',
      '+P',
    );
    assert.deepEqual(await patchedFiles({ 'old.bin': '\0', x: 'p\n' }, patch), {
      'new dir/n.txt': '1\n\n2\n',
      'unmarked.txt': '- item\n',
      'old.bin': null,
      x: null,
      y: 'P\n',
    });
  });

  it('replaces a file that it deletes first', async () => {
    assert.deepEqual(
      await patchedFiles({ x: 'p\n' }, beginPatch('*** Delete File: x', '*** Add File: x', '+q')),
      { x: 'q\n' },
    );
  });

  it('is refused when it would overwrite a file, delete a missing one or drop a line', async () => {
    await assertRefused(
      () => patchedFiles({ x: 'p' }, beginPatch('*** Add File: x', '+q')),
      /already exists/,
    );
    await assertRefused(
      () => patchedFiles({ x: 'p', y: 'q' }, beginPatch('*** Update File: x', '*** Move to: y')),
      /already exists/,
    );
    await assertRefused(() => patchedFiles({}, beginPatch('*** Delete File: x')), /does not exist/);
    await assertRefused(
      () => patchedFiles({}, beginPatch('*** Add File: x', '+p', 'q', '+r')),
      /has no \+: q/,
    );
  });
});
