import assert from 'node:assert/strict';
import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { Refusal } from '../../../src/core/domain/errors';
import { findProgram } from '../../../src/core/process';
import { findRipgrep } from '../../../src/core/workspace/search/ripgrep';
import { tempFolder } from '../../support/folders';
import { isPosix, open, signal, withEnvironment } from './support';

const FILES = {
  '.gitignore': 'ignored.txt\n',
  'ignored.txt': 'needle\n',
  '.env': 'needle\n',
  'keys/server.pem': 'needle\n',
  '.hidden/a.txt': 'needle\n',
  '-': 'needle',
  'src/[id] é.js': 'one\r\nNeedle = "größe" {\r\nneedle\r\n',
  'src/bom.txt': '\ufeffneedle\n',
  'src/wide.txt': Buffer.from('\ufeffx\r\nneedle\r\n', 'utf16le'),
  'image.png': 'needle\n\0',
  'min.js': `${'x'.repeat(300_000)}haystack\n`,
  'polish.txt': Buffer.from('b\xb3\xb9d\n', 'latin1'),
  'slow.txt': `${'a'.repeat(60)}!\n`,
};

for (const engine of ['ripgrep', 'the fallback']) {
  describe(`search with ${engine}`, () => {
    let search;
    const places = async (request) =>
      (await search(request)).matches.map(({ path, line }) => `${path}:${line}`);

    before(async function () {
      if (engine === 'ripgrep' && !(await findProgram('rg'))) this.skip();
      const root = tempFolder(FILES);
      if (isPosix) symlinkSync('.env', join(root, 'innocent.txt'));
      const workspace = await open(root);
      search = (request) =>
        withEnvironment(engine === 'ripgrep' ? {} : { PATH: '' }, () =>
          workspace.search({ limit: 20, signal, ...request }),
        );
    });

    it('finds lines in order, in any encoding, and none in ignored, secret or binary files', async () => {
      const expected = [
        ['-', 1],
        ['.hidden/a.txt', 1],
        ['src/[id] é.js', 3],
        ['src/bom.txt', 1],
        ['src/wide.txt', 2],
      ];
      assert.deepEqual(await search({ pattern: '^needle$' }), {
        matches: expected.map(([path, line]) => ({ path, line, offset: 0 })),
        more: false,
      });
    });

    it('says whether there is more than the limit', async () => {
      assert.deepEqual(
        [
          (await search({ pattern: 'needle', limit: 4 })).more,
          (await search({ pattern: 'needle', limit: 5 })).more,
        ],
        [true, false],
      );
    });

    it('searches no secret file and no link, even when asked to', async () => {
      const files = ['.env', 'ignored.txt', 'innocent.txt'];

      assert.deepEqual(await places({ pattern: 'needle', files }), ['ignored.txt:1']);
    });

    it('reads a file in the encoding that the user names', async () => {
      const encodingOf = (path) => (path === 'polish.txt' ? 'windows1250' : undefined);

      assert.deepEqual((await places({ pattern: 'błąd|größe', encodingOf })).sort(), [
        'polish.txt:1',
        'src/[id] é.js:2',
      ]);
    });

    it('takes the spellings of both dialects', async () => {
      for (const pattern of [
        '(?i)NEEDLE =',
        '(?P<x>[[:upper:]])eedle',
        'gr\\p{L}+e\\"',
        'edle(?= =)',
        '" {',
        'gr\\w+e"',
        '\\bgröße\\b',
      ]) {
        assert.deepEqual(await places({ pattern }), ['src/[id] é.js:2'], pattern);
      }
    });

    it('tells where in its line a match is', async () => {
      assert.deepEqual((await search({ pattern: 'haystack' })).matches, [
        { path: 'min.js', line: 1, offset: 300_000 },
      ]);
      assert.equal((await search({ pattern: '" \\{' })).matches[0].offset, 17);
    });

    it('refuses a bad pattern, and takes none for an option', async () => {
      for (const pattern of ['(', 'a\nb', 'x'.repeat(5000)])
        await assert.rejects(search({ pattern }), Refusal);
      assert.deepEqual(await places({ pattern: '--files' }), []);
    });

    it('does not hang on a pattern that backtracks', async () => {
      const result = places({ pattern: '^(a+)+$', files: ['slow.txt'] });
      if (engine === 'ripgrep') assert.deepEqual(await result, []);
      else await assert.rejects(result, /takes too long/);
    });

    it('stops when it is cancelled', async () => {
      await assert.rejects(search({ pattern: 'needle', signal: AbortSignal.abort() }), {
        name: 'AbortError',
      });
    });
  });
}

describe("the editor's ripgrep", () => {
  it('is found in its old place and in its new one', async () => {
    const name = isPosix ? 'rg' : 'rg.exe';
    for (const folder of [
      'ripgrep/bin',
      `ripgrep-universal/bin/${process.platform}-${process.arch}`,
    ]) {
      const path = `node_modules/@vscode/${folder}/${name}`;
      const appRoot = tempFolder({ [path]: '' });
      assert.equal(await findRipgrep(appRoot), join(appRoot, path));
    }
  });

  it('gives way to the fallback if it cannot start', async () => {
    const appRoot = tempFolder({
      [`node_modules/@vscode/ripgrep/bin/${isPosix ? 'rg' : 'rg.exe'}`]: '',
    });
    const workspace = await open(tempFolder({ 'a.txt': 'needle' }), { appRoot });
    assert.equal(
      (await workspace.search({ pattern: 'needle', limit: 1, signal })).matches.length,
      1,
    );
  });
});
