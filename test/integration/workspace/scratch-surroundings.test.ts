import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import * as fs from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { environmentOf } from '../../../src/core/evidence';
import { commitAll, git, tempFolder, writeFiles } from '../../support/folders';
import { edit, filesOf, onPosix, open, repoWith, signal, textAt } from './support';

const opened = [];
async function inCopy(workspace, options, use) {
  opened.push(workspace);
  const snapshot = options.snapshot ?? (await workspace.snapshot());
  return workspace.withScratch(snapshot, { carry: [], signal, ...options }, async (copy) =>
    use(copy),
  );
}

function link(root, links) {
  for (const [path, target] of Object.entries(links)) {
    fs.mkdirSync(dirname(join(root, path)), { recursive: true });
    fs.symlinkSync(target, join(root, path));
  }
}

function projectWith(tracked, ignored) {
  const root = repoWith(tracked);
  writeFiles(root, ignored);
  return root;
}

const has = (root, path) => fs.existsSync(join(root, path));
const evaluated = (cwd, code) =>
  execFileSync(process.execPath, ['-p', code], { cwd, encoding: 'utf8' }).trim();

describe('what a scratch copy holds besides its snapshot', () => {
  afterEach(() => Promise.all(opened.splice(0).map((workspace) => workspace.dropScratch())));

  describe('packages', () => {
    const installed = {
      'node_modules/dep/index.js': 'module.exports = __dirname;',
      'node_modules/dep/lib/a.js': 'a',
      'vendor/lib/b.php': 'b',
    };
    const withPackages = () => projectWith({ '.gitignore': 'vendor\n' }, installed);

    it('are its own: they load from it, and what a test deletes or adds is put right', async () => {
      const root = withPackages();
      const [workspace, before] = [await open(root), filesOf(root)];

      await inCopy(workspace, {}, (copy) => {
        assert.equal(evaluated(copy.root, "require('dep')"), join(copy.root, 'node_modules/dep'));
        fs.rmSync(join(copy.root, 'node_modules/dep/lib'), { recursive: true });
        writeFiles(copy.root, { 'vendor/lib/b.php': null, 'node_modules/.cache/x': '' });
      });

      assert.deepEqual(filesOf(root), before);
      await inCopy(workspace, {}, (copy) => assert.deepEqual(filesOf(copy.root), before));
    });

    it('follow an install in the workspace', async () => {
      const root = withPackages();
      const workspace = await open(root);
      await inCopy(workspace, {}, () => {});

      fs.rmSync(join(root, 'node_modules/dep'), { recursive: true });
      writeFiles(root, { 'node_modules/dep/index.js': 'new', 'vendor/lib/b.php': 'edited' });

      await inCopy(workspace, {}, (copy) => assert.deepEqual(filesOf(copy.root), filesOf(root)));
    });

    it('are named when a write in place reaches the workspace', async () => {
      const root = withPackages();
      const path = 'node_modules/dep/lib/a.js';

      await inCopy(await open(root), {}, async (copy) => {
        assert.deepEqual(await copy.writtenPackageFiles(), []);
        fs.appendFileSync(join(copy.root, path), '!');

        // A file system that can clone shares nothing.
        const isShared = textAt(root, path) === 'a!';
        assert.deepEqual(await copy.writtenPackageFiles(), isShared ? [path] : []);
        assert.equal(copy.linkedPackages.length, isShared ? 2 : 0);
      });
    });

    onPosix('have scripts and editable installs that name the copy', async () => {
      const root = repoWith({ 'a.txt': '' });
      const naming = {
        'node_modules/.bin/tool': `NODE_PATH=${root}/node_modules/.pnpm`,
        '.venv/bin/pytest': `#!${root}/.venv/bin/python`,
        '.venv/lib/python3.11/site-packages/app.pth': `${root}/src`,
      };
      writeFiles(root, { ...naming, '.venv/pyvenv.cfg': '' });

      await inCopy(await open(root), {}, (copy) => {
        for (const [path, text] of Object.entries(naming)) {
          assert.equal(textAt(copy.root, path), text.replace(root, copy.root));
          assert.equal(textAt(root, path), text);
        }
      });
    });

    onPosix('are its own where node_modules is itself a link', async () => {
      const [root, shared] = [repoWith({ 'a.txt': '' }), tempFolder(installed)];
      link(root, { node_modules: join(shared, 'node_modules') });

      await inCopy(await open(root), {}, (copy) =>
        assert.equal(evaluated(copy.root, "require('dep')"), join(copy.root, 'node_modules/dep')),
      );
    });

    it('key the evidence by their files, which a copy and a cache do not change', async () => {
      const root = projectWith(
        { '.gitignore': 'vendor\n', 'app/package.json': '{}' },
        { ...installed, 'app/node_modules/inner/index.js': '' },
      );
      const workspace = await open(root);
      const keys = new Set([(await environmentOf(workspace)).key]);

      await inCopy(workspace, {}, () => {});
      writeFiles(root, { 'node_modules/.vite/x.json': '', 'node_modules/dep/.cache/y': '' });
      assert.ok(keys.has((await environmentOf(workspace)).key));

      for (const path of [...Object.keys(installed), 'app/node_modules/inner/index.js']) {
        writeFiles(root, { [path]: 'edited' });
        keys.add((await environmentOf(workspace)).key);
      }
      assert.equal(keys.size, 5);
    });
  });

  describe('ignored files', () => {
    it('key the evidence by their bytes if they are code, variables or carried by name', async () => {
      const counted = ['src/generated/client.js', 'api_pb2.py', '.env', 'dist/named.js'];
      const others = ['dist/a.js', 'src/a.js', 'tmp/case.py', 'test.db', 'src/generated/run.log'];
      const withText = (paths, text) => Object.fromEntries(paths.map((path) => [path, text]));
      const root = projectWith(
        { '.gitignore': 'generated\ndist\ntmp\n*.js\n*.py\n*.db\n.env\n', 'src/a.ts': '' },
        withText([...counted, ...others], 'old'),
      );
      const workspace = await open(root);
      const keyNow = async () => (await environmentOf(workspace, ['dist/named.js'])).key;
      const keys = new Set([await keyNow()]);

      writeFiles(root, { ...withText(counted, 'old'), ...withText(others, 'edited') });
      assert.ok(keys.has(await keyNow()));

      for (const path of counted) {
        writeFiles(root, { [path]: 'edited' });
        keys.add(await keyNow());
      }
      assert.equal(keys.size, counted.length + 1);
    });
  });

  describe('folders around it', () => {
    it('are copies: the rest of the repository, with the output of its other packages', async () => {
      const top = projectWith(
        { '.gitignore': 'dist\n', 'app/a.js': '', 'data/README.md': '', 'lib/b.js': '' },
        { 'data/survey.csv': 'work', 'lib/dist/b.js': '', 'dist/all.js': '' },
      );

      await inCopy(await open(join(top, 'app')), {}, (copy) => {
        assert.deepEqual(
          [has(copy.top, 'lib/dist/b.js'), copy.outputLeftOut],
          [true, ['../dist/']],
        );
        fs.rmSync(join(copy.top, 'data/survey.csv'));
      });

      assert.equal(textAt(top, 'data/survey.csv'), 'work');
    });

    it('are those that a manifest leads to, and those to carry, at the same way from it', async () => {
      const folder = tempFolder({
        'work/app/Cargo.toml': '[dependencies]\nlimits = { path = "../limits" }\n',
        'work/limits/Cargo.toml': '[dependencies]\nfar = { path = "../../far" }\n',
        'far/lib.rs': 'far',
        'work/data/a.csv': '',
        'work/data/b.txt': '',
        'work/private/c.txt': '',
      });
      const workspace = await open(join(folder, 'work/app'));
      const paths = ['../../far/lib.rs', '../data/a.csv', '../data/b.txt', '../private'];

      await inCopy(workspace, { carry: ['../data/*.csv'] }, (copy) => {
        const present = paths.map((path) => has(copy.root, path));
        assert.deepEqual(present, [true, true, false, false]);
        writeFiles(copy.folder, { 'far/lib.rs': 'spoilt' });
      });
      assert.equal(textAt(folder, 'far/lib.rs'), 'far');

      const { key } = await environmentOf(workspace);
      writeFiles(folder, { 'far/lib.rs': 'edited' });
      assert.notEqual((await environmentOf(workspace)).key, key);
    });

    it("hold the archives of Plug'n'Play, and no others of the cache", async () => {
      const cache = tempFolder({ 'a.zip': '', 'b.zip': '', 'other.zip': '' });
      const way = `../${basename(cache)}`;
      const locations = [`${way}/a.zip/x/`, `./.yarn/__virtual__/b/2/${basename(cache)}/b.zip/x/`];
      const map = locations.map((location) => `"packageLocation": "${location}"`).join();
      const root = projectWith({ '.gitignore': '.pnp.*\n' }, { '.pnp.cjs': map });

      await inCopy(await open(root), {}, (copy) =>
        assert.deepEqual(fs.readdirSync(join(copy.root, way)), ['a.zip', 'b.zip']),
      );
    });
  });

  describe('ignored files', () => {
    onPosix('are carried if they link to the source, or no changed file feeds them', async () => {
      const root = projectWith(
        { '.gitignore': 'dist\nout\ngenerated\n*.mo\n', 'src/a.js': '', 'nl.po': '' },
        { 'src/generated/client.js': '', 'nl.mo': '', 'out/a.js': '' },
      );
      link(root, { 'dist/a.js': '../src/a.js' });
      const workspace = await open(root);
      const carry = ['out/**', '*.mo'];

      await inCopy(workspace, { carry, changed: ['src/a.js'] }, ({ carried, outputLeftOut }) =>
        assert.deepEqual(
          [carried, outputLeftOut],
          [['dist/', 'nl.mo', 'src/generated/'], ['out/']],
        ),
      );
      await inCopy(workspace, { carry, changed: ['nl.po'] }, (copy) =>
        assert.deepEqual([has(copy.root, 'nl.mo'), copy.notCarried], [false, ['nl.mo']]),
      );
    });

    it('that a build wrote come back for the same source, and for no other', async () => {
      const workspace = await open(repoWith({ '.gitignore': 'dist\n', 'a.js': 'old' }));
      const old = { snapshot: await workspace.snapshot(), outputKey: 'old' };
      const next = { snapshot: await edit(workspace, { 'a.js': 'new' }), outputKey: 'new' };
      const build = async (copy) => {
        assert.deepEqual([copy.hasOutput, has(copy.root, 'dist')], [false, false]);
        writeFiles(copy.root, { 'dist/a.js': textAt(copy.root, 'a.js') });
        await copy.keepOutput();
        writeFiles(copy.root, { 'dist/a.js': 'spoilt by a test' });
      };

      await inCopy(workspace, old, build);
      await inCopy(workspace, next, build);

      await inCopy(workspace, old, (copy) =>
        assert.deepEqual([copy.hasOutput, textAt(copy.root, 'dist/a.js')], [true, 'old']),
      );
    });
  });

  describe('git', () => {
    it('knows the remotes, and cannot push to them', async () => {
      const [root, upstream] = [repoWith({ 'a.txt': '' }), tempFolder()];
      git(upstream, 'init', '-q', '--bare');
      git(root, 'remote', 'add', 'origin', upstream);

      await inCopy(await open(root), {}, (copy) => {
        assert.equal(git(copy.root, 'remote', 'get-url', 'origin').trim(), upstream);
        assert.throws(() => git(copy.root, 'push', 'origin', 'HEAD:refs/heads/x'), /no-push/);
      });
    });

    it('names the command that fetches what a partial clone lacks', async () => {
      const origin = repoWith({ 'a.txt': 'old' }, { 'uploadpack.allowFilter': 'true' });
      writeFiles(origin, { 'a.txt': 'new' });
      commitAll(origin);
      const root = tempFolder();
      git(root, 'clone', '-q', '--filter=blob:none', `file://${origin}`, '.');
      const workspace = await open(root);

      await assert.rejects(workspace.snapshotOfRevision('HEAD~1'), /git diff --stat '?HEAD~1/);
      git(root, 'diff', '--stat', 'HEAD~1');

      const snapshot = await workspace.snapshotOfRevision('HEAD~1');
      await inCopy(workspace, { snapshot }, (copy) =>
        assert.equal(textAt(copy.root, 'a.txt'), 'old'),
      );
    });

    onPosix('sees no change in what a clean filter strips', async () => {
      const root = repoWith(
        { '.gitattributes': '*.ipynb filter=strip\n', 'a.ipynb': 'source\noutput\n' },
        { 'filter.strip.clean': 'grep -v output', 'filter.strip.smudge': 'cat' },
      );
      const workspace = await open(root);

      assert.equal(await workspace.snapshotOfRevision('HEAD'), await workspace.snapshot());
    });

    it('is named as the cause when the repository belongs to another user', async function () {
      if (process.getuid?.() !== 0) this.skip();
      const root = repoWith({ 'a.txt': '' });
      for (const path of ['', '.git']) fs.chownSync(join(root, path), 1234, 1234);

      await assert.rejects((await open(root)).snapshotOfRevision('HEAD'), /safe\.directory/);
    });
  });
});
