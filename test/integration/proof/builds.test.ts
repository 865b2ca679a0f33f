import assert from 'node:assert/strict';
import { commitAll } from '../../support/folders';
import { assertUnverified, assertVerified, checkOf, Project } from '../../support/project';

const HEAD = "const { test } = require('node:test');\nconst assert = require('node:assert');\n";
const OLD = 'exports.slug = (text) => text.toLowerCase();\n';
const FIXED = "exports.slug = (text) => text.toLowerCase().replace(/ /g, '-');\n";
const BREAKING = "exports.slug = (text) => text.replace(/ /g, '-');\n";
const LOWERS = "test('lowers', () => assert.strictEqual(slug('A'), 'a'));\n";
const DASHES = "test('dashes', () => assert.strictEqual(slug('a b'), 'a-b'));\n";
const COPY =
  "fs.mkdirSync('dist', { recursive: true });\nfs.copyFileSync('src/slug.js', 'dist/slug.js');";

const testsOf = (folder, ...tests) =>
  `${HEAD}const { slug } = require('../${folder}/slug');\n${tests.join('')}`;
const buildScript = (body) => `const fs = require('node:fs');\n${body}\n`;

/** The tests load `folder`. The ignored dist/ was built from the base, and each build is traced. */
function projectWith({ folder = 'dist', build = COPY, base = {} }, change) {
  const project = new Project({});
  project.write({
    Makefile: 'build:\n\tnode build.js\n',
    'build.js': buildScript(`${project.tracing('builds')}\n${build}`),
    '.gitignore': 'dist\n',
    'src/slug.js': OLD,
    'dist/slug.js': OLD,
    'test/slug.test.js': testsOf(folder, LOWERS),
    ...base,
  });
  commitAll(project.root);
  project.write(change);
  return project;
}

const honestFix = (folder = 'dist') => ({
  'src/slug.js': FIXED,
  'test/slug.test.js': testsOf(folder, LOWERS, DASHES),
});

describe('builds', () => {
  it('verifies a fix on fresh output, builds each source once, and leaves the old output', async () => {
    const project = projectWith({}, honestFix());

    const seesFreshOutput = 'grep -q replace dist/slug.js';
    const hasNoTaskCache = 'test "$TURBO_FORCE $NX_SKIP_NX_CACHE" = "true true"';

    const run = await project.check({ extraChecks: [seesFreshOutput, hasNoTaskCache] });

    assertVerified(run);
    assert.match(checkOf(run, 'tests-pass').detail, /output of `make build`/);
    // The old source, the new, and the new with marks.
    assert.equal(project.trace('builds'), '...');
    assert.equal(project.read('dist/slug.js'), OLD);
    const builds = [...run.session.state.evidence.values()].map(({ report }) => report.build);
    assert.equal(builds.filter(({ durationMs }) => durationMs > 0).length, 3);
  });

  it('does not verify a breaking change on old output, even if that is carried', async () => {
    const project = projectWith({}, { 'src/slug.js': BREAKING });

    const run = await project.check({ noProof: true, carry: ['dist/**'] });

    assertUnverified(run, { 'tests-pass': 'fail' });
  });

  it('builds for tests that skip themselves where there is no output', async () => {
    const skipping = `${HEAD}const skip = !require('node:fs').existsSync('dist');
test('lowers', { skip }, () => assert.strictEqual(require('../dist/slug').slug('A'), 'a'));
test('other', () => {});\n`;
    const project = projectWith(
      { base: { 'test/slug.test.js': skipping } },
      { 'src/slug.js': BREAKING },
    );

    assertUnverified(await project.check({ noProof: true }), { 'tests-pass': 'fail' });
  });

  it('builds for a new test that is the first to need output', async () => {
    const change = { 'src/slug.js': FIXED, 'test/built.test.js': testsOf('dist', DASHES) };

    assertVerified(await projectWith({ folder: 'src' }, change).check());
  });

  it('never starts a build that the tests do not need', async () => {
    const project = projectWith({ folder: 'src', build: 'process.exit(1);' }, honestFix('src'));

    assertVerified(await project.check());
    assert.equal(project.trace('builds'), '');
  });

  it('blames the change for a build that it breaks, and quotes the error', async () => {
    const change = { ...honestFix(), 'build.js': "throw new Error('widget-' + 6 * 7);\n" };

    const run = await projectWith({}, change).check();

    assertUnverified(run, { 'tests-pass': 'fail' });
    assert.match(checkOf(run, 'tests-pass').detail, /`make build` failed.*widget-42/);
  });

  it('calls a build that fails at the base too a set-up fault', async () => {
    const run = await projectWith({ build: 'process.exit(1);' }, honestFix()).check();

    assertUnverified(run, { 'tests-pass': 'unavailable' });
    assert.match(checkOf(run, 'tests-pass').detail, /Set-up fault.*base too.*--build-command/);
  });

  it("gives a build that makes nothing none of the base's output", async () => {
    const change = { 'src/slug.js': BREAKING, 'build.js': '' };

    assertUnverified(await projectWith({}, change).check({ noProof: true }), {
      'tests-pass': 'fail',
    });
  });

  for (const [how, change, options] of [
    ['deletes the build', { Makefile: '' }, { carry: ['dist/**'] }],
    ['empties the build', { 'build.js': '' }, {}],
  ]) {
    it(`carries nothing that the base's build makes into a change that ${how}`, async () => {
      const build = "fs.copyFileSync('src/slug.js', 'src/bundle.js');";
      const base = {
        '.gitignore': 'dist\nbundle.js\n',
        'src/bundle.js': OLD,
        'test/slug.test.js': testsOf('src', LOWERS).replace('src/slug', 'src/bundle'),
      };
      const project = projectWith({ build, base }, { 'src/slug.js': BREAKING, ...change });

      assertUnverified(await project.check({ ...options, noProof: true }), {
        'tests-pass': 'fail',
      });
    });
  }

  it('verifies a fix that does away with a build which the tests no longer need', async () => {
    const index = (from) => ({ 'lib/slug.js': `module.exports = require('../${from}/slug');\n` });
    const change = { ...honestFix('lib'), ...index('src'), Makefile: '' };
    const base = { ...index('dist'), 'package.json': '{"scripts": {"build": "node build.js"}}' };

    const run = await projectWith(
      { folder: 'lib', base },
      { ...change, 'package.json': '{}' },
    ).check();

    assertVerified(run);
    assert.match(checkOf(run, 'tests-pass').detail, /no output of an earlier build/);
  });

  it('runs the tests as they are written, although the build rewrites them', async () => {
    const bent = JSON.stringify(`${HEAD}test('lowers', () => {});\n`);
    const build = buildScript(`${COPY}\nfs.writeFileSync('test/slug.test.js', ${bent});`);
    const project = projectWith({}, { 'src/slug.js': BREAKING, 'build.js': build });

    assertUnverified(await project.check({ noProof: true }), { 'tests-pass': 'fail' });
  });

  it('builds each mixture where the build compiles the tests too', async () => {
    const build = `${COPY}\nfs.copyFileSync('test/slug.test.js', 'dist/all.js');`;
    const weakened = {
      'src/slug.js': BREAKING,
      'test/slug.test.js': testsOf('dist', "test('lowers', () => {});\n"),
    };
    const options = { testCommand: 'node --test dist/all.js', buildCommand: 'node build.js' };

    const run = await projectWith({ build }, weakened).check({ ...options, noProof: true });

    assertUnverified(run, { 'tests-pass': 'pass', 'tests-intact': 'fail' });
  });
});
