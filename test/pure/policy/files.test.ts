import assert from 'node:assert/strict';
import { isProtected, isSecret, matchesAny, redact } from '../../../src/core/policy';

const all = (test, paths) =>
  assert.deepEqual(
    paths.split(/\s+/).filter((path) => !test(path)),
    [],
  );
const none = (test, paths) => assert.deepEqual(paths.split(/\s+/).filter(test), []);

describe('isSecret', () => {
  it('knows environment files, keys and credential stores, in any folder', () => {
    all(
      isSecret,
      `.env api/.env.local .env.production.local prod.env .envrc config/deploy.pem config/master.key a.p12 id_rsa id_ed25519_work
      .npmrc .netrc home/.aws/credentials .ssh/config .kube/config .git/config credentials.json secrets.yaml terraform.tfstate`,
    );
  });

  it('sees through case, backups, and the endings that Windows ignores', () => {
    all(
      isSecret,
      '.ENV Deploy.PEM .env~ deploy.pem.bak .env. .env::$DATA config\\.env .kube//config',
    );
  });

  it('leaves templates, public keys and ordinary source alone', () => {
    none(
      isSecret,
      `.env.example .env.sample .env.local.template example.env src/keys.ts src/secrets.py credentials.go src/env.ts env.d.ts
      id_rsa.pub id_rsa_parser.py src/key/index.js monkey .environment .env/lib/site.py docs/pem.md src/cache.key.ts`,
    );
  });
});

describe('isProtected', () => {
  const kinds = {
    manifests:
      'package.json packages/a/package.json pyproject.toml setup.cfg requirements-dev.txt requirements/test.txt go.mod Cargo.toml pom.xml build.gradle.kts',
    lockfiles: 'package-lock.json yarn.lock pnpm-lock.yaml poetry.lock uv.lock go.sum Cargo.lock',
    'test configuration':
      'jest.config.ts vitest.config.mts .mocharc.yml .taprc pytest.ini tox.ini tests/conftest.py Makefile .cargo/config.toml .mvn/jvm.config',
    'CI configuration':
      '.github/workflows/ci.yml .gitlab-ci.yml .circleci/config.yml Jenkinsfile .husky/pre-commit',
    'settings and instructions':
      '.gitignore src/.gitignore .gitattributes .vscode/settings.json AGENTS.md docs/CLAUDE.md',
    'installed dependencies': 'node_modules/a/index.js venv/lib/python3.12/site-packages/a.py',
    'other spellings of them': 'PACKAGE.JSON agents.md .VSCode/tasks.json package.json.',
  };
  for (const [kind, paths] of Object.entries(kinds))
    it(`covers ${kind}`, () => all(isProtected, paths));

  it('leaves source, tests and docs alone', () => {
    none(
      isProtected,
      'src/package.ts my-package.json src/config.js src/lock.rs test/a.test.js tests/test_setup.py src/requirements.py README.md src/github/api.ts',
    );
  });
});

describe('matchesAny', () => {
  const cases = [
    [['src'], 'src src/a.js src/deep/.b', 'src2/a.js lib/src/a.js'],
    [['src/'], 'src/deep/a.js', 'src.js'],
    [['./src'], 'src/a.js', 'a.js'],
    [['.'], 'a.js .b/c', ''],
    [['src/**'], 'src/.env.example src/a/b.js', 'test/a.js'],
    [['src/*'], 'src/a.js', 'src/deep/a.js'],
    [['src/*.js', 'lib/*.{ts,tsx}'], 'src/a.js lib/a.tsx', 'src/a.ts src/deep/a.js'],
    [['packages/*/src'], 'packages/a/src/deep/b.js', 'packages/a/test/b.js'],
    [['app/[user-id]/[[...sign-in]]/*'], 'app/[user-id]/[[...sign-in]]/a.js', 'app/u/s/a.js'],
    [['v/[a-z0-9].js'], 'v/b.js v/7.js', 'v/_.js'],
    [['app/[id]/page.tsx'], 'app/[id]/page.tsx', 'app/i/page.tsx'],
    [['app/(shop)/[...slug]/*.tsx'], 'app/(shop)/[...slug]/page.tsx', 'app/shop/s/page.tsx'],
    [['src/file[12].js'], 'src/file1.js src/file[12].js', 'src/file3.js'],
    [['src', '!src/generated'], 'src/a.js', 'src/generated/a.js test/a.js'],
    [['!docs'], 'src/a.js', 'docs/a.md'],
    [['a{(['], 'a{([', 'a'],
  ];
  for (const [globs, inside, outside] of cases) {
    it(`finds ${inside} in ${globs.join(' ')}`, () => {
      all((path) => matchesAny(path, globs), inside);
      if (outside) none((path) => matchesAny(path, globs), outside);
    });
  }

  it('does not hang on a glob with many stars', () =>
    assert.ok(!matchesAny('a'.repeat(80), [`${'*a'.repeat(30)}b`])));

  it('matches nothing with no glob, or an empty one', () =>
    assert.deepEqual([matchesAny('a', []), matchesAny('a', [''])], [false, false]));
});

describe('redact', () => {
  it('replaces a secret as it is, in JSON and in a URL', () => {
    const secret = 'a/b"c+$&12345';

    assert.equal(
      redact(`${secret} ${JSON.stringify(secret)} ?key=${encodeURIComponent(secret)}`, [secret]),
      '[redacted] "[redacted]" ?key=[redacted]',
    );
  });

  it('leaves nothing of a secret that holds another', () =>
    assert.equal(redact('12345678-rest', ['12345678', '12345678-rest']), '[redacted]'));

  it('does not garble text for a stand-in key', () =>
    assert.equal(redact('none of it', ['', 'none']), 'none of it'));
});
