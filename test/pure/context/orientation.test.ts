import assert from 'node:assert/strict';
import { describeProject } from '../../../src/core/context/orientation';

const outline = (facts) => ({
  files: [],
  packages: [],
  scripts: [],
  interpreters: [],
  stores: [],
  ...facts,
});

describe('the description of a project', () => {
  it('names its folders, packages, scripts and the state of git', () => {
    const project = outline({
      files: [
        '.npmignore',
        'docs/a.md',
        'libs/core/a.js',
        'libs/ui/a.js',
        'pom.xml',
        'src/main/App.java',
      ],
      packages: [
        { folder: 'examples/demo' },
        { folder: 'libs/core', name: '@shop/engine' },
        { folder: 'libs/ui', name: '@shop/ui' },
      ],
      scripts: [{ launcher: 'pnpm run', names: ['test', 'lint'] }],
      stores: ['/shop/node_modules'],
    });
    const git = { prefix: 'app/', branch: 'main', lastCommit: 'Begin', uncommitted: ['a\nb'] };

    assert.deepEqual(describeProject(project, git).split('\n').slice(1), [
      './: docs/, libs/, src/, pom.xml, .npmignore',
      'libs/core/: a.js',
      'libs/ui/: a.js',
      'src/main/: App.java',
      '3 packages below the root:',
      'libs/: core (@shop/engine), ui',
      'examples/: demo',
      'Scripts (pnpm run): test, lint',
      'Dependencies, to read or search: /shop/node_modules',
      'Git: branch main; the project is its folder app/; last commit "Begin"; uncommitted: a\\nb',
    ]);
  });

  it('stays short, however many and long the names', () => {
    for (const stem of ['a', '語'.repeat(20), '"'.repeat(200)]) {
      const names = Array.from({ length: 500 }, (_, index) => stem + index);
      const project = outline({
        files: names.flatMap((name) => [
          name,
          ...names.slice(0, 30).map((file) => `d${name}/${file}`),
        ]),
        packages: names.map((name, index) => ({ folder: `${names[index % 9]}/${name}` })),
        scripts: [{ launcher: 'make', names }],
        interpreters: names,
        stores: names,
      });
      const git = { prefix: stem, branch: stem, lastCommit: stem, uncommitted: names };

      assert.ok(Buffer.byteLength(JSON.stringify(describeProject(project, git))) < 2500);
    }
  });
});
