import { writeWhole } from '../../../src/core/edits';
import { assertBytes, assertRefused, bytes, patched, replaced, text } from './support';

const written = (before, content, path = 'f.js') =>
  writeWhole({ path, bytes: before === null ? null : bytes(before) }, content);

describe('writeWhole', () => {
  const cases = {
    'ends a new file with a newline': [null, 'p', 'p\n'],
    'leaves a new empty file empty': [null, '', ''],
    'keeps the CRLF that a new file is given': [null, 'p\r\nq', 'p\r\nq\r\n'],
    'keeps CRLF': ['p\r\n', 'q\nr\n', 'q\r\nr\r\n'],
    'keeps the end of each unchanged line in a mixed file': [
      'p\r\nq\nr\r\n',
      'q\nr\ns\n',
      'q\nr\r\ns\r\n',
    ],
    'keeps a final newline': ['p\n', 'q', 'q\n'],
    'keeps the lack of a final newline': ['p\nq', 'r\n', 'r'],
    'keeps exactly one BOM': ['\ufeffp\n', '\ufeffq\n', '\ufeffq\n'],
    'keeps bytes that did not decode': [
      bytes('p\nna', [0xef], 've\n'),
      'q\nna\ufffdve\n',
      bytes('q\nna', [0xef], 've\n'),
    ],
  };
  for (const [name, [before, content, after]] of Object.entries(cases))
    it(name, () => assertBytes(written(before, content), after));

  it('refuses to overwrite a binary file', () =>
    assertRefused(() => written(bytes([1, 0, 2]), 'p'), /binary/));
});

describe('placeholders', () => {
  const BEFORE = text('one()', 'two()');
  const placeholders = [
    '// ... rest of the code',
    '  # ... existing code ...',
    '/* …other methods… */',
    '<!-- rest of the file remains the same -->',
    '// Rest of the implementation',
    '// (rest unchanged)',
    '{/* ... existing content ... */}',
    '... existing code ...',
    '[... previous tests ...]',
    '// existing imports...',
    '# other functions remain unchanged',
    '-- ... (omitted for brevity)',
    'function two() { /* ... same as before ... */ }',
  ];
  const honest = [
    '...',
    '// ...',
    '  ...rest,',
    '...existing',
    '// The rest of the file is sorted by name.',
    '// Existing code relies on this order.',
    '# Loading...',
    "'... rest of the code',",
    '// ...and the rest of them are skipped.',
    '// Empty input stays unchanged.',
    '# Other functions',
  ];

  for (const line of placeholders)
    it(`refuses ${line}`, () =>
      assertRefused(() => written(BEFORE, text('one()', line)), /placeholder/));
  for (const line of honest)
    it(`allows ${line}`, () =>
      assertBytes(written(BEFORE, text('one()', line)), text('one()', line)));

  it('refuses one in an edit or a diff', async () => {
    await assertRefused(() => replaced(BEFORE, 'two()', placeholders[0]), /placeholder/);
    await assertRefused(
      () => patched(BEFORE, text('@@', '-two()', `+${placeholders[0]}`)),
      /placeholder/,
    );
  });

  it('allows one that the file already held', () => {
    assertBytes(
      written(text(placeholders[0], 'one()'), text(placeholders[0], 'two()')),
      text(placeholders[0], 'two()'),
    );
  });

  it('allows an abridged example in a document that loses nothing', () => {
    assertBytes(
      written(BEFORE, BEFORE + text(placeholders[0]), 'guide.md'),
      BEFORE + text(placeholders[0]),
    );
  });
});
