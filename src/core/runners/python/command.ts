import type { Invocation } from '../../project';

const INTERPRETER = /^(python[\d.]*|pypy[\d.]*|py|coverage)$/;
const OPTION_OR_FOLDER = /^-m|^.*[\\/]/;

/**
 * The module or script that an invocation runs, then its arguments. `python -m pytest -q` and
 * `pytest -q` give the same.
 */
export function pythonCommand({ program, args }: Pick<Invocation, 'program' | 'args'>): string[] {
  if (!INTERPRETER.test(program)) return [program, ...args];
  const start = args.findIndex((arg) => arg.startsWith('-m') || arg.endsWith('.py'));
  if (start === -1) return [];

  const [first = '', ...rest] = args.slice(start);
  const command = first === '-m' ? rest : [first.replace(OPTION_OR_FOLDER, ''), ...rest];
  if (command[0] !== 'coverage') return command;
  return pythonCommand({ program: 'coverage', args: command.slice(1) });
}
