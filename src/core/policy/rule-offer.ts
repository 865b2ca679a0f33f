// What "Always allow here" would store: the words that say what a command does, without its details.
import { quoteWord } from '../util/shell-words';
import { optionName } from './option-name';
import { objectToExtraWords, programName, programs } from './rules';

/** With more arguments, which a rule admits, these would run or destroy anything. */
const OPEN_ENDED = programs(
  'sh bash zsh dash cmd powershell pwsh env exec sudo doas xargs find time timeout nice nohup',
  'watch ssh rm rmdir del mv cp dd tee chmod chown kill sed awk curl wget',
);
/** Alone, or with options only, these take the program to run from their next argument. */
const LAUNCHERS = programs(
  'git node deno bun bunx npx npm pnpm yarn py uv uvx ruby perl php java go cargo docker',
);
const PYTHON = /^python[\d.]*$/;
const LAUNCHING_SUBCOMMANDS = ['run', 'exec', 'x', 'dlx'];

/** They have no subcommands: what follows only says what to look at, and how. */
const INSPECTORS = programs(
  'tsc vue-tsc eslint stylelint jest mocha ava pytest unittest mypy pyright flake8 pylint',
  'shellcheck grep rg cat head tail wc diff',
);
/** Their other subcommands may publish or delete, but these do as the inspectors do. */
const INSPECTING_CALLS = new Set([
  ...['go test', 'go vet', 'go build', 'go list', 'go doc', 'ruff check', 'vitest run'],
  ...['cargo test', 'cargo check', 'cargo clippy', 'cargo build', 'cargo tree'],
]);
/** Without one of these, the same command may do far more than the user agreed to. */
const RESTRAINING_OPTION =
  /^(-[nlch]|--?(dry-?run|check|diff|list.*|no-?emit|help|version|simulate|offline))$/i;

/** Undefined where no rule would mean what the user saw. */
export function ruleFor(words: string[]): string | undefined {
  const [path = '', ...args] = words;
  const program = programName(path);
  if (OPEN_ENDED.has(program) || isBareLauncher(program, args)) return undefined;
  return words.slice(0, ruleLength(words)).map(quoteWord).join(' ');
}

/** Whether it has yet to be told what to run, as `node` and `npm run` have. */
function isBareLauncher(program: string, args: string[]): boolean {
  if (!LAUNCHERS.has(program) && !PYTHON.test(program)) return false;
  const [first, ...rest] = args.filter((word) => !word.startsWith('-') || word === '--version');
  if (first === undefined) return true;
  return rest.length === 0 && LAUNCHING_SUBCOMMANDS.includes(first);
}

function ruleLength(words: string[]): number {
  // One option turns many a git command from a listing into a loss.
  if (programName(words[0] ?? '') === 'git' || objectToExtraWords(words)) return words.length;
  const start = launchedAt(words);
  if (start === undefined) return words.length;

  const program = programName(words[start] ?? '');
  if (OPEN_ENDED.has(program)) return words.length;
  const restrained = words.findLastIndex((word) => RESTRAINING_OPTION.test(optionName(word))) + 1;
  // Alone among them, the TypeScript compiler writes files unless it is told not to.
  if (INSPECTORS.has(program)) return Math.max(start + 1, program.endsWith('tsc') ? restrained : 0);
  if (INSPECTING_CALLS.has(`${program} ${words[start + 1]}`)) return start + 2;
  return Math.max(restrained, lengthOfUnknownCall(words));
}

/** The place of the program that does the work. Undefined if the launcher has options of its own. */
function launchedAt([first = '', ...args]: string[]): number | undefined {
  const launcher = programName(first);
  const isPython = launcher === 'py' || PYTHON.test(launcher);
  if (!isPython && !LAUNCHERS.has(launcher)) return 0;
  const [second = ''] = args;
  const hasLaunchingWord = isPython ? second === '-m' : LAUNCHING_SUBCOMMANDS.includes(second);
  if (args[hasLaunchingWord ? 1 : 0]?.startsWith('-')) return undefined;
  if (hasLaunchingWord) return 2;
  return launcher === 'go' || launcher === 'cargo' ? 0 : 1;
}

/** Any operand may say what the program does, so only the options at the end are let go. */
function lengthOfUnknownCall(words: string[]): number {
  const length = words.findLastIndex((word) => !word.startsWith('-')) + 1;
  // `make -j4` must not stand for `make deploy`.
  return length === 1 ? words.length : length;
}
