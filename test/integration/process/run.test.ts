import assert from 'node:assert/strict';
import { getEventListeners } from 'node:events';
import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { LIMITS } from '../../../src/core/domain/limits';
import { quoteArgument } from '../../../src/core/process';
import { commitAll, git, tempFolder, tempRepo } from '../../support/folders';
import { cancelOncePrinted, describeOnPosix, has, isAlive, run, until } from './support';

const node = (script) => ({ program: process.execPath, args: ['-e', script] });

describeOnPosix('runProcess', () => {
  describe('results', () => {
    it('gives the exit status and both streams, without colour codes', async () => {
      const result = await run("printf '\\033[31mout\\033[0m\\n'; echo err >&2; exit 73");

      assert.deepEqual([result.ending, result.exitCode], ['exited', 73]);
      assert.deepEqual(result.output.split('\n').sort(), ['', 'err', 'out']);
    });

    it('names the signal that ended a command, and gives no exit status', async () => {
      const result = await run('kill -KILL $$');

      assert.deepEqual(
        [result.ending, result.exitCode, result.signal],
        ['exited', null, 'SIGKILL'],
      );
    });

    it('hands standard output to its parser as it was written', async () => {
      let seen = '';

      await run("printf 'a\\rb\\033[1m'; printf e >&2", { onStdout: (text) => (seen += text) });

      assert.equal(seen, 'a\rb\x1b[1m');
    });

    it('joins a character that is split between two chunks', async () => {
      assert.equal((await run("printf '\\342\\202'; sleep 0.1; printf '\\254'")).output, '€');
    });

    it('lets a script write to /dev/stdout and /dev/stderr', async () => {
      const result = await run('echo one > /dev/stdout && echo one > /dev/stderr');

      assert.deepEqual([result.exitCode, result.output], [0, 'one\none\n']);
    });

    it('keeps the head and tail of a flood, and sends the watcher little of it', async () => {
      const deltas = [];

      const result = await run('echo first; yes flood | head -c 30000000; echo last', {
        onOutput: (delta) => deltas.push(delta),
      });

      assert.match(
        result.output,
        /^first\nflood\n[^]*\n\[\.\.\. 28\d{6} bytes of output cut \.\.\.\]\nflood\n[^]*last\n$/,
      );
      assert.ok(Buffer.byteLength(result.output) <= LIMITS.outputBytes);
      assert.ok(deltas.length <= result.durationMs / 90 + 2);
      assert.ok(deltas.every((delta) => delta.length <= 16 * 1024));
      assert.match(deltas.at(-1), /last\n$/);
    });

    it('bounds one huge line too', async () => {
      const { output } = await run(
        "printf start; head -c 5000000 /dev/zero | tr '\\0' x; printf end",
      );

      assert.match(output, /^startx+\n.* cut .*\n…x+end$/);
      assert.ok(Buffer.byteLength(output) <= LIMITS.outputBytes);
    });

    it('passes a quoted argument on as text', async () => {
      const text = `a b'; "$(echo c)" \`d\` \\ *\n~ #`;

      assert.equal((await run(`printf %s ${quoteArgument(text)}`)).output, text);
    });
  });

  describe('with nobody at a keyboard', () => {
    it('gives a prompt the end of its input, and tells a watch mode that this is CI', async () => {
      assert.equal(
        (await run('read answer || echo "no input, CI=$CI"')).output,
        'no input, CI=true\n',
      );
    });

    it('has no terminal to ask for a password on', async () => {
      assert.equal(
        (await run('test -t 0 || test -t 1 || (: < /dev/tty) 2> /dev/null || echo none')).output,
        'none\n',
      );
    });

    it("opens neither the repository's editor nor its pager", async () => {
      const cwd = tempRepo({ 'a.txt': 'a' });
      git(cwd, 'config', 'core.editor', 'touch editor #');
      git(cwd, 'config', 'core.pager', 'touch pager');
      commitAll(cwd);

      const result = await run(
        'git -c user.name=t -c user.email=t@example.com commit --amend --allow-empty && git -p log',
        { cwd },
      );

      assert.equal(result.exitCode, 0);
      assert.deepEqual(readdirSync(cwd).sort(), ['.git', 'a.txt']);
    });

    it('adds and removes the variables that it is asked to', async () => {
      assert.equal(
        (await run('echo "$ADDED ${CI-removed}"', { env: { ADDED: 'added', CI: undefined } }))
          .output,
        'added removed\n',
      );
    });
  });

  describe('endings', () => {
    it('returns the output so far at the deadline, and ignores an exit 0 that comes after it', async () => {
      const result = await run(
        "trap 'echo stopping; exit 0' TERM; echo watching; sleep 600 & wait",
        { timeoutMs: 1500 },
      );

      assert.deepEqual(
        [result.ending, result.exitCode, result.output],
        ['timeout', null, 'watching\nstopping\n'],
      );
    });

    it('kills what ignores TERM', async () => {
      const { ending, pid } = await cancelOncePrinted(
        `sh -c 'trap "" TERM; echo $$; exec sleep 600' & wait`,
      );

      assert.equal(ending, 'cancelled');
      await until(async () => !(await isAlive(pid)));
    });

    it('neither waits for a background child that holds the pipe, nor leaves it running', async () => {
      const result = await run('sleep 600 & echo $!');

      assert.equal(result.exitCode, 0);
      await until(async () => !(await isAlive(parseInt(result.output))));
    });

    it('reads what a background child writes just after the exit', async () => {
      assert.equal((await run('(sleep 0.05; echo late) &')).output, 'late\n');
    });

    it('returns although a daemon outside its group holds the pipe', async function () {
      if (!has('setsid')) this.skip();

      const result = await run("setsid sh -c 'echo $$; exec sleep 600' & sleep 0.1");

      const pid = parseInt(result.output);
      assert.ok(await isAlive(pid));
      process.kill(pid, 'SIGKILL');
      assert.equal(result.exitCode, 0);
    });

    it('ends a descendant in a group of its own when it stops a command', async function () {
      if (!has('setsid')) this.skip();

      const { ending, pid } = await cancelOncePrinted(
        "setsid sh -c 'echo $$; exec sleep 600' & wait",
      );

      assert.equal(ending, 'cancelled');
      await until(async () => !(await isAlive(pid)));
    });

    it('starts nothing once cancelled', async () => {
      const cwd = tempFolder();

      const result = await run('touch ran', { cwd, signal: AbortSignal.abort() });

      assert.equal(result.ending, 'cancelled');
      assert.ok(!existsSync(join(cwd, 'ran')));
    });

    it('takes a very long deadline for what it is', async () => {
      assert.equal((await run('sleep 0.05', { timeoutMs: Infinity })).ending, 'exited');
    });

    it('stops the command, and not us, when a listener throws', async () => {
      const result = await run('echo a; sleep 600', { onStdout: () => assert.fail('bad parser') });

      assert.equal(result.ending, 'cancelled');
      assert.match(result.output, /bad parser/);
    });
  });

  describe('setup faults', () => {
    const cases = [
      [
        'a missing program',
        { program: 'no-such-program', args: [] },
        {},
        /no-such-program could not start: it was not found/,
      ],
      ['a file that is no program', { program: __filename, args: [] }, {}, /not executable/],
      [
        'a missing folder',
        'true',
        { cwd: join(__dirname, 'missing') },
        /there is no folder .*missing/,
      ],
      ['a NUL in the command', 'echo \0', {}, /null bytes/],
      ['an overlong command', `: ${'x'.repeat(3_000_000)}`, {}, /too long/],
    ];
    for (const [name, command, request, reason] of cases) {
      it(`reports ${name} as not started`, async () => {
        const result = await run(command, request);

        assert.deepEqual([result.ending, result.exitCode], ['not-started', null]);
        assert.match(result.output, reason);
      });
    }

    it('keeps no descriptor and no listener, whether or not the command started', async () => {
      const { signal } = new AbortController();
      const descriptors = () => readdirSync('/dev/fd').length;
      await run('true');
      const before = descriptors();

      for (let round = 0; round < 4; round++)
        await Promise.all([
          run('true', { signal }),
          run('\0', { signal }),
          run('true', { cwd: __filename }),
        ]);

      assert.equal(getEventListeners(signal, 'abort').length, 0);
      await until(() => descriptors() <= before);
    });
  });
});

describe('runProcess, given a program and its arguments', () => {
  it('passes them on with no shell between', async () => {
    const { program, args } = node('console.log(process.argv[1])');

    assert.equal(
      (await run({ program, args: [...args, '$HOME & "%PATH%"'] })).output,
      '$HOME & "%PATH%"\n',
    );
  });
});
