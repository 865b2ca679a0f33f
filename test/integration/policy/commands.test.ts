import assert from 'node:assert/strict';
import { readdirSync, lstatSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { judgeCommand, withoutSecretHunks } from '../../../src/core/policy';
import { READ_ONLY_GIT } from '../../../src/core/policy/git-options';
import { tempFolder } from '../../support/folders';
import { describeOnPosix } from '../process/support';
import { fuzzing } from '../../support/fuzz';
import { HIDDEN, outputOf, secretRepo } from './secret-repo';

describeOnPosix('judgeCommand', () => {
  let repo;
  before(() => (repo = secretRepo()));
  const judge = (command, policy = {}) =>
    judgeCommand(command, { root: repo.root, allowed: [], ...policy });

  async function allows(commands, policy) {
    for (const command of commands)
      assert.deepEqual(await judge(command, policy), { allowed: true }, command);
  }

  async function asks(reason, commands, policy) {
    for (const command of commands)
      assert.match((await judge(command, policy)).reason ?? 'allowed', reason, command);
  }

  it('allows ordinary read-only use', () =>
    allows([
      'git status',
      'git status -sb',
      'git status --porcelain=v2 -uall',
      'git status && git diff',
      'git status; pwd',
      'git --no-pager diff --cached',
      'git log --oneline -5',
      'git log -n 3 --stat',
      'git log --format=%s',
      'git log --pretty=format:"%h%x09%an %s" --date=short',
      'git log -p',
      'git log --graph --oneline --all',
      'git log --since="2 weeks ago" --grep /api/',
      'git log -S .env main..side',
      'git log -L1,1:src/a.js',
      'git diff HEAD~1 -- src',
      'git diff main...side',
      'git diff -U10 -w HEAD^ HEAD@{0}',
      "git diff -- '*.js' ':!README.md' ':(exclude)docs'",
      'git show',
      'git show HEAD:src/a.js',
      'git show main:./README.md',
      `git show --stat ${repo.commit.slice(0, 8)}`,
      'git show HEAD:.env.example',
      'git blame -L 1,1 src/a.js',
      'git blame -L1,+1 -- src/a.js',
      'ls',
      'ls -la src',
      'ls -R ./src/../src',
      'ls src/*.js',
      `ls "${repo.root}/src"`,
    ]));

  it('needs every segment to be allowed', () =>
    asks(
      /touch a is not on the allow-list/,
      ['&&', '||', ';', '|'].flatMap((operator) => [
        `git status ${operator} touch a`,
        `touch a${operator}ls`,
      ]),
    ));

  it('asks about line breaks, background jobs, redirections and variables that are set', async () => {
    await asks(/line break/, ['git status\ntouch a', 'git status\nls', 'ls #\ntouch a', 'ls\rx']);
    await asks(/background/, ['git status & touch a', 'git diff &']);
    await asks(/redirection/, ['git status > a', 'ls >>a', 'ls 2>&1', 'git log < .env', '>a']);
    await asks(/environment variable/, ['GIT_EXTERNAL_DIFF=x git diff', 'PATH=. ls', 'PATH=.; ls']);
  });

  it('asks about expansions, and about whatever it cannot parse', async () => {
    await asks(/expansion/, [
      'git log $(touch a)',
      'git log "`touch a`"',
      'ls $HOME',
      'ls ~',
      'ls ~/.ssh',
      'git blame .{e,}nv',
      "git blame $'\\x2eenv'",
      'l? src',
    ]);
    await asks(/not a plain command/, [
      '',
      'git diff <(touch a)',
      '(touch a)',
      'ls() { touch a; }; ls',
      "ls 'a",
      'ls &&',
    ]);
  });

  it('takes no other program for an allowed one', () =>
    asks(/not on the allow-list/, [
      './git status',
      './ls',
      'git statusx',
      'git stash',
      'lsof',
      'env git status',
      'git',
      'find . -delete',
    ]));

  it('asks about options that write, start a program, read another file or reshape a diff, abbreviated or not', async () => {
    await asks(/not known to be safe/, [
      'git diff --output=a',
      'git log --output a',
      'git diff --out=a',
      "git show '--outp'ut=a",
      'git diff --ext-diff',
      'git diff --textconv',
      'git log --show-signature',
      'git log --help',
      'git diff --no-index a b',
      'git diff -Oa',
      'git diff -pOa',
      'git blame --contents a src/a.js',
      'git blame --cont=a src/a.js',
      'git blame -S a src/a.js',
      'git diff --check',
      'git diff --word-diff',
      'git diff --color-words',
      'git diff --binary',
      'git diff --src-prefix=x',
      'git diff --line-prefix=x',
      'git diff --relative=.e',
      'git log -p -z',
      'git log --grep -- --output=a',
      'ls -RL',
    ]);
    await asks(
      /changes how git runs/,
      ['git -c core.pager=x log', 'git -C .. status', 'git --git-dir=a log', 'git -p log'],
      { allowed: ['git'] },
    );
    await asks(/That format/, ['git log --format=%G?', 'git log -p --pretty=%x1b]']);
  });

  it('asks about an argument that names a secret file', () =>
    asks(/secret file/, [
      'git blame .env',
      "git blame .e''nv",
      'git blame -- ./.ENV',
      'git blame .e*',
      'git blame .en[v]',
      'git blame my*/*',
      'git blame innocent',
      'git show HEAD:.env',
      'git show :0:.env',
      'git show :.env',
      'git show HEAD:.aws/credentials',
      'git diff HEAD:.env..HEAD:README.md',
      'git log -L1,2:.env',
      'git log -L 1,2:.env',
      'git blame --since -L .env',
      'git show --since --grep HEAD:.env',
      'ls .aws',
    ]));

  it('asks about an id that hides the name of a file', () =>
    asks(/by its id/, [
      `git show ${repo.blob}`,
      `git show ${repo.blob.slice(0, 7)}^{blob}`,
      `git show ${repo.tree}:credentials`,
      'git show blob-tag',
      `git diff HEAD:README.md..${repo.blob}`,
      `git show a:b-g${repo.blob.slice(0, 8)}`,
    ]));

  it('asks before showing all tags, since one can point at a file', () =>
    asks(/not known to be safe/, ['git show --all', 'git show --tags']));

  it('asks about a path outside the workspace', async () => {
    await asks(/outside the workspace/, [
      'ls ..',
      'ls /',
      'ls src/../..',
      'ls out',
      'ls out/..',
      'ls ou*',
      'ls .*',
      'ls ../repo2',
      'git diff README.md ../outside/private.txt',
      'git diff out/private.txt README.md',
      'git show HEAD:../a',
    ]);
    await asks(/broken link/, ['ls broken']);
  });

  it('counts the rest of the repository as outside, where the workspace is a folder in it', async () => {
    const root = join(repo.root, 'src');

    await allows(
      ['git show HEAD:src/a.js', 'git show HEAD:./a.js', 'git log -L1,1:a.js', 'git diff -- a.js'],
      { root },
    );
    await asks(
      /outside the workspace/,
      ['git show HEAD:README.md', 'git diff -- :/README.md', "git log -p ':(top)README.md'"],
      { root },
    );
  });

  it('asks when a wildcard would turn the name of a file into an option', () =>
    asks(/starts with a dash/, ['git log *'], { root: tempFolder({ '--output=a': '' }) }));

  it('asks when a diff would be parted from its headers', async () => {
    const allowed = ['grep', 'head', 'tail'];

    await allows(
      ['git log --oneline | grep fix', 'git diff --name-only | grep src', 'git diff | head -n 50'],
      { allowed },
    );
    await asks(
      /reshaped/,
      [
        'git log -p | grep TOKEN',
        'git diff | head | tail -3',
        'git show --stat -p | tail',
        'git diff -G --stat | tail',
        'git log --graph -p',
      ],
      { allowed },
    );
  });

  it('asks at once about a command that is too big to check', async () => {
    await asks(/longer than 4096/, [`ls ${'a'.repeat(5000)}`]);
    await asks(/too m/, ['ls;'.repeat(100), `ls ${'* '.repeat(100)}`, 'ls */*/*/*/*']);
  });

  it('on Windows, asks about what cmd.exe reads in another way than sh', async () => {
    await allows(['git status && git log --format="%h %s" -- "src/a b.js"'], { platform: 'win32' });
    await asks(
      /cmd\.exe/,
      [
        "git log '& del a'",
        'git log \\& del a',
        'git log # & del a',
        'git blame .e^nv',
        'git log %HOME%',
        'git log; ls',
      ],
      { platform: 'win32' },
    );
  });

  describe("with the user's rules", () => {
    const allowed = ['npm test', 'cat', 'git diff', 'cd', 'ls && rm', '', "make 'a b'"];

    it('matches whole words from the start', async () => {
      await allows(
        [
          'npm test',
          'npm  "test" -- --grep x',
          'npm test && git status',
          'cat README.md',
          'make "a b"',
        ],
        { allowed },
      );
      await asks(
        /not on the allow-list/,
        ['npm testx', 'npm', 'npm run test', 'npm test; rm a', 'make a b', 'rm a'],
        { allowed },
      );
    });

    it('still guards secrets, the outside, options that write and the working folder', async () => {
      await asks(
        /secret/,
        ['cat .env', 'cat .en?', 'cat innocent', 'npm test --env-file=.env', 'npm test -f.npmrc'],
        { allowed },
      );
      await asks(/outside/, ['cat /a', 'npm test --prefix=..', 'npm test -C../a'], { allowed });
      await asks(/option/, ['git diff --output=a', 'npm test --script-shell=a', 'npm test -o a'], {
        allowed,
      });
      await asks(/commands after it/, ['cd src && ls'], { allowed });
    });

    it('offers a rule that lets the same command through', async () => {
      const command = 'git status && npm run "lint all" -- --fix src/*.js';

      const { rule } = await judge(command);

      assert.equal(rule, "npm run 'lint all' -- --fix 'src/*.js'");
      await allows([command], { allowed: [rule] });
    });

    it('offers no rule that would not help, or would allow far more than was shown', async () => {
      for (const command of [
        'make > a',
        'cat .env',
        'make && tsc',
        'rm a',
        'sh a.sh',
        'node',
        'npm run',
        'npx -y',
        'git diff --output=a',
      ]) {
        assert.deepEqual(Object.keys(await judge(command)), ['allowed', 'reason'], command);
      }
    });
  });

  it('allows no random git command that shows a hidden line or changes a file', async () => {
    const { root, blob, tree } = repo;
    const operands = [
      '--',
      '-p',
      '-L',
      '-S',
      '-U0',
      '-R',
      '-m',
      '-c',
      '-M',
      '-C',
      '-vv',
      '-n',
      '1',
      '1,2',
      '1,2:.env',
      '-L1,2:notes.txt',
      '--since',
      '--grep',
      '--format=format:+',
      '--output=a',
      'HEAD',
      'HEAD~2',
      'side',
      'HEAD^!',
      'HEAD^{tree}',
      '.',
      '.env',
      '.e*',
      "'*'",
      'notes.txt',
      'innocent',
      'out/private.txt',
      'README.md',
      'HEAD:.env',
      'HEAD:.env^{}',
      'HEAD:.env^!',
      'HEAD:README.md',
      'HEAD:',
      ':.env',
      blob,
      `^${blob}`,
      `${blob}^!`,
      `${blob}^-`,
      tree,
      `${tree}:credentials`,
      'blob-tag',
    ];
    const call = fc
      .constantFrom(...READ_ONLY_GIT)
      .chain(([subcommand, { long }]) =>
        fc
          .array(
            fc.oneof(
              { arbitrary: fc.constantFrom(...operands), weight: 2 },
              { arbitrary: fc.constantFrom(...long), weight: 1 },
            ),
            { maxLength: 4 },
          )
          .map((args) => ['git', subcommand, ...args].join(' ')),
      );
    const state = () =>
      readdirSync(join(root, '..'), { recursive: true }).map(
        (name) => `${name} ${lstatSync(join(root, '..', name)).mtimeMs}`,
      );
    const before = state();

    await fc.assert(
      fc.asyncProperty(fc.array(call, { minLength: 1, maxLength: 2 }), async (calls) => {
        const command = calls.join('; ');
        fc.pre((await judge(command)).allowed);
        assert.ok(!withoutSecretHunks(await outputOf(command, root)).includes(HIDDEN));
      }),
      fuzzing(60),
    );

    assert.deepEqual(state(), before);
  });
});
