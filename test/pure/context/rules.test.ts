import assert from 'node:assert/strict';
import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { importsIn } from '../../../src/core/context/rule-imports';
import { readRules } from '../../../src/core/context/rules';
import { tempFolder } from '../../support/folders';

describe('the imports of a rules file', () => {
  it('are found in prose, and not in code or addresses', () => {
    const text = [
      'See @docs/a.md, and (@b.md#top) or @my\\ notes.txt.',
      'Write to me@example.com, and never `cat @c.md`.',
      '````',
      '```',
      '@d.md',
      '````',
      '- @README',
    ].join('\n');

    assert.deepEqual(
      importsIn(text).map(({ path }) => path),
      ['docs/a.md', 'b.md', 'my notes.txt', 'README'],
    );
  });

  async function rulesOf(files, links = {}) {
    const inRepository = Object.entries(files).map(([path, text]) => [`repo/${path}`, text]);
    const top = join(tempFolder({ 'out.md': 'hush', ...Object.fromEntries(inRepository) }), 'repo');
    for (const [path, target] of Object.entries(links)) symlinkSync(target, join(top, path));
    return readRules({ root: top, top, encodingOf: () => undefined }, [top]);
  }

  it('are read from the importing file, each once', async () => {
    const { sections, faults } = await rulesOf({
      'AGENTS.md': '@docs/a.md @docs/b.md, by @someone, with @types/node and @/lib',
      'docs/a.md': '\ufeffA\r\n@b.md\r\n',
      'docs/b.md': 'B',
    });

    assert.deepEqual(sections.slice(1), ['From docs/a.md:\nA\n@b.md', 'From docs/b.md:\nB']);
    assert.deepEqual(faults, []);
  });

  for (const [path, why] of [
    ['AGENTS.md', /import itself/],
    ['back.md', /`AGENTS.md` in `back.md`.*import itself/],
    ['absent.md', /no such file/],
    ['../out.md', /outside/],
    ['~/notes.md', /outside/],
    ['away.md', /outside/],
    ['.env', /secrets/],
    ['plain.md', /secrets/],
    ['.git/HEAD', /secrets/],
    ['image.png', /as text/],
  ] as const) {
    it(`tell of @${path}, and go on`, async () => {
      const { sections, faults } = await rulesOf(
        {
          'AGENTS.md': `@${path}\n@next.md`,
          'next.md': 'Next.',
          'back.md': '@AGENTS.md',
          '.env': 'hush',
          '.git/HEAD': 'hush',
          'image.png': 'hush\0',
        },
        { 'away.md': '../out.md', 'plain.md': '.env' },
      );

      assert.equal(faults.length, 1);
      assert.match(faults[0], why);
      assert.match(sections.at(-1), /Next/);
      assert.doesNotMatch(sections.join(), /hush/);
    });
  }
});
