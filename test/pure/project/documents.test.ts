import assert from 'node:assert/strict';
import { couldLoad, isNamedLikeDocument, loads, roleOf } from '../../../src/core/project';
import { exampleLinesOfDocument } from '../../../src/core/syntax/examples';
import { namedPathsIn } from '../../../src/core/syntax/named-paths';

describe('the name of a document', () => {
  const documents =
    'README README.zh-CN.md LICENSE-MIT CHANGES.txt notes/a.rst docs/a.png docs/a.mdx';
  const others =
    'words.txt docs/requirements.txt docs/conf.py src/docs/a.txt bin/release history.js';
  it('is told from that of code and data', () => {
    const names = `${documents} ${others} LICENSE.js app/page.mdx .github/workflows/ci.yml`;

    assert.deepEqual(names.split(' ').filter(isNamedLikeDocument), documents.split(' '));
  });
});

describe('a README with examples', () => {
  const readme = (prose, value) =>
    `${prose}\n\n\`\`\`rust\n#[test]\nfn a() { assert!(${value}); }\n\`\`\`\n`;

  it('is no test for quoting one', async () => {
    const text = readme('One.', true);

    assert.equal(await roleOf('README.md', { before: text, after: text }), 'source');
  });

  it('keeps its examples when only its prose changes', () => {
    const examples = exampleLinesOfDocument(readme('One.', true));

    assert.deepEqual(exampleLinesOfDocument(readme('Two.', true)), examples);
    assert.notDeepEqual(exampleLinesOfDocument(readme('One.', false)), examples);
  });
});

describe('the source', () => {
  for (const [expected, target, path, code] of [
    [true, 'README.md', 'src/a.js', "read(join(__dirname, '../README.md'));"],
    [true, 'src/help.md', 'src/a.ts', "import help from './help.md?raw';"],
    [true, 'prompts/en/system.md', 'src/a.js', "read(join(root, 'prompts', language, name));"],
    [true, 'src/greeting.md', 'src/a.js', 'read(`${__dirname}/${name}.md`);'],
    [true, 'docs/usage.md', 'cli.py', "open(ROOT / 'docs' / f'{topic}.md')"],
    [true, 'docs/usage.md', 'main.go', 'package a\n//go:embed docs\nvar docs embed.FS\n'],
    [true, 'src/help.md', 'src/lib.rs', 'const HELP: &str = include_str!("help.md");'],
    [true, 'lib/mail.md', 'lib/mail.rb', "File.read('mail.md')"],
    [true, 'test/rates.js', 'src/a.js', "require('../test/rates');"],
    [true, 'fixtures/rates.json', 'src/a.js', "read(join(root, 'fixtures', 'rates.json'));"],
    [true, 'tests/rates.py', 'shop/a.py', 'from tests import rates'],
    [true, 'shop/tests/rates.py', 'shop/a.py', 'from .tests.rates import RATE'],
    [true, 'testutil/rates.go', 'a.go', 'package a\nimport "example.com/a/testutil"\n'],
    [false, 'README.md', 'src/a.js', "// As in 'README.md'.\nfail('See README.md');"],
    [false, 'README.md', 'src/a.js', "open('https://example.com/README.md');"],
    [false, 'README.md', 'setup.py', "open('README.md')"],
    [false, 'CHANGELOG.md', 'scripts/release.js', "read('CHANGELOG.md');"],
    [false, 'README.md', 'src/lib.rs', '#![doc = include_str!("../README.md")]'],
    [false, 'docs/usage.md', 'src/a.js', "if (command === 'docs') open();"],
    [false, 'test/helpers.js', 'src/a.js', "require('./helpers');"],
    [false, 'test/fixtures/data.json', 'src/a.js', "read('data.json');"],
    [false, 'tests/json.py', 'shop/a.py', 'import json'],
    [false, 'test/rates.js', 'test/a.test.js', "require('./rates');"],
  ] as const) {
    it(`${expected ? 'loads' : 'does not load'} ${target} by ${JSON.stringify(code)}`, async () => {
      const loader = { path, ...(await namedPathsIn(path, code)) };

      assert.equal(couldLoad(path, target) && loads(loader, target), expected);
    });
  }
});
