// The inputs of action.yml, which reach us as variables, so that no shell reads them.
import { Command } from 'commander';
import { messageOf, UsageError } from '../../core/domain/errors';
import { splitCommand } from '../../core/util/shell-words';
import { addCheckFlags, addCommonFlags, type Flags } from '../flags';

const FLAGS_OF_INPUTS = {
  INPUT_KIND: '--kind',
  INPUT_TEST_COMMAND: '--test-command',
  INPUT_WORKING_DIRECTORY: '--cwd',
};

/** The flags of `check`, through the parser of its command line. */
export function flagsOfInputs(env: NodeJS.ProcessEnv): Flags {
  const named = Object.entries(FLAGS_OF_INPUTS).flatMap(([variable, flag]) => {
    const value = env[variable]?.trim();
    return value ? [flag, value] : [];
  });
  const command = new Command().exitOverride().helpOption(false);
  command.configureOutput({ writeErr: () => undefined });
  addCommonFlags(command);
  addCheckFlags(command);
  try {
    command.parse(['--strength', ...named, ...wordsOf(env.INPUT_OPTIONS ?? '')], { from: 'user' });
  } catch (error) {
    throw new UsageError(`An input is wrong: ${messageOf(error).replace(/^error: /, '')}`);
  }
  return { ...command.opts<Flags>(), json: false, markdown: false };
}

/** Quotes group words as in a shell, on one line or many. Nothing is expanded. */
function wordsOf(options: string): string[] {
  const lines = splitCommand(options.replaceAll('\r\n', '\n'));
  const isPlain = lines?.every(
    ({ assignments, redirections, operator = '\n' }) =>
      assignments.length + redirections.length === 0 && operator === '\n',
  );
  if (!lines || !isPlain) {
    throw new Error('"options" holds an open quote or a shell operator. Put a command in quotes.');
  }
  return lines.flatMap(({ words }) => words.map(({ text }) => text));
}
