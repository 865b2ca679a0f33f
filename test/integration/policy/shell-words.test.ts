import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import fc from 'fast-check';
import { quoteWord, splitCommand } from '../../../src/core/util/shell-words';
import { tempFolder } from '../../support/folders';
import { fuzzing } from '../../support/fuzz';
import { shellCommands } from '../../support/shell-commands';

const texts = (words) => words.map(({ text }) => text);
const wordsOf = (command) => splitCommand(command)?.map(({ words }) => texts(words));

describe('splitCommand, beside real shells', () => {
  // Only plain calls of `p`, a function that prints its arguments, reach the shell.
  const isPlain = ({ words, assignments, redirections, operator = ';' }) =>
    words[0]?.text === 'p' &&
    assignments.length + redirections.length === 0 &&
    [';', '&&', '\n'].includes(operator) &&
    words.every(({ expands, glob }) => !expands && !glob);

  for (const shell of ['/bin/sh', '/bin/bash'].filter(existsSync)) {
    it(`finds the same words as ${shell}`, () => {
      const { seed, numRuns } = fuzzing(3000);
      const plain = fc
        .sample(shellCommands, { seed, numRuns })
        .filter((command) => splitCommand(command)?.every(isPlain));
      const input = [
        "p() { printf '%s\\001' p \"$@\"; printf '\\002'; }",
        ...plain.map((command) => `eval ${quoteWord(command)}; printf '\\003'`),
      ].join('\n');

      const { stdout } = spawnSync(shell, {
        input,
        cwd: tempFolder({ a: '', b: '' }),
        env: { PATH: '/none', HOME: '/none' },
        encoding: 'utf8',
        maxBuffer: 2 ** 28,
      });

      const printed = stdout.split('\x03');
      assert.ok(plain.length > numRuns / 20);
      plain.forEach((command, index) => {
        assert.deepEqual(
          wordsOf(command),
          printed[index]
            .split('\x02')
            .slice(0, -1)
            .map((call) => call.split('\x01').slice(0, -1)),
          JSON.stringify(command),
        );
      });
    });
  }
});
