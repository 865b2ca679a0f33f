import assert from 'node:assert/strict';
import { localPathsIn } from '../../../src/core/project/installs/local-dependencies';
import { mayMatchBelow } from '../../../src/core/workspace/scratch/carry-globs';
import { mayFeed } from '../../../src/core/workspace/scratch/feeds';
import { remotesConfig } from '../../../src/core/workspace/scratch/remotes';

describe('whether a changed file may feed an ignored one', () => {
  for (const [source, path, feeds] of [
    ['po/nl.po', 'locale/nl/app.mo', true],
    ['src/a.ts', 'dist/bundle.js', true],
    ['src/a.ts', 'src/a.js', true],
    ['src/a.ts', 'src/a.d.ts.map', true],
    ['pkg/a.py', 'dist/lib/pkg/a.py', true],
    ['src/fast.c', 'pkg/_speedups.so', true],
    ['api/user.proto', 'pkg/user_pb2.py', true],
    ['prisma/schema.prisma', 'src/generated/client/index.js', true],
    ['scripts/generate.js', 'src/generated/table.json', true],
    ['src/parser.pegjs', 'src/parser.js', true],
    ['packages/a/src/util/b.ts', 'packages/a/gen/util/b.js', true],
    ['data/colors.yaml', 'src/generated/colors.js', true],
    ['data/colors.yaml', 'data/colors.json', true],
    ['config.example.json', 'config.json', false],
    ['docs/index.md', 'src/generated/index.js', false],
    ['src/client.ts', 'src/generated/client.js', false],
    ['pkg/a.py', 'pkg/_speedups.so', false],
    ['pkg/a.py', 'dist/bundle.js', false],
    ['src/A.java', 'lib/driver.jar', false],
    ['config.js', 'config.local.js', false],
    ['.env.example', '.env', false],
  ]) {
    it(`${source} ${feeds ? 'may feed' : 'does not feed'} ${path}`, () => {
      assert.equal(mayFeed(source, { path, isInBuildFolder: /^(dist|lib)\//.test(path) }), feeds);
    });
  }
});

describe('the paths that a manifest depends on', () => {
  for (const [file, text, paths] of [
    ['package.json', '{"a": "file:../a", "b": "link:../b", "c": "^1"}', ['../a', '../b']],
    ['go.mod', 'replace a => ../a\nreplace (\n\tb v1 => ../b\n\tc => d v2\n)\n', ['../a', '../b']],
    ['go.work', 'use ../a\nuse (\n\t../b\n)\n', ['../a', '../b']],
    ['Cargo.toml', '[dev-dependencies.a]\npath = "../a"\n', ['../a']],
    ['pyproject.toml', '[tool.uv.sources]\na = { path = "../a", editable = true }\n', ['../a']],
    ['requirements.txt', 'six\n-e ../a[test]\n', ['../a']],
    ['requirements-dev.txt', '-e ../a\n', ['../a']],
    ['pyproject.toml', '[tool.pytest.ini_options]\npythonpath = [".", "../a"]\n', ['../a']],
    ['pytest.ini', '[pytest]\npythonpath = ../a\n  ../b\ncache_dir = ../c\n', ['../a', '../b']],
    ['Cargo.toml', 'not .. toml', []],
  ]) {
    it(`${file}: ${JSON.stringify(text)}`, () => {
      assert.deepEqual(localPathsIn({ file, text }), paths);
    });
  }
});

describe("the remotes of a copy's repository", () => {
  for (const [url, kept] of [
    ['https://user:pass@example.test/a.git', 'https://example.test/a.git'],
    ['https://token@example.test/a.git?key=1', 'https://example.test/a.git'],
    ['ssh://git:pass@example.test/a.git', 'ssh://git@example.test/a.git'],
    ['git@example.test:a/b.git', 'git@example.test:a/b.git'],
  ]) {
    it(`have ${kept} for ${url}`, () => {
      const config = remotesConfig([
        ['remote.origin.url', url],
        ['remote.origin.pushurl', url],
      ]);
      const values = [...config.matchAll(/= "(.*)"/g)].map(([, value]) => value);
      assert.deepEqual(values, [kept, kept]);
    });
  }
});

describe('whether a glob to carry may match below a folder', () => {
  for (const [glob, folder, may] of [
    ['data/*.csv', 'data', true],
    ['data', 'data/inner', true],
    ['packages/*/dist/**', 'packages/a/dist', true],
    ['**/*.so', 'target', true],
    ['data/*.csv', 'database', false],
    ['../*.json', '../other', false],
  ]) {
    it(`${glob} below ${folder}: ${may}`, () => assert.equal(mayMatchBelow(glob, folder), may));
  }
});
