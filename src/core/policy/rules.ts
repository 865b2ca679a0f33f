// The user's own entries on the allow-list. A rule is the first words of a command.
import { quoteWord, splitCommand } from '../util/shell-words';
import { objectToPath } from './paths';

/** They change the folder or the environment of the next segment, which was judged without that change. */
const SHELL_STATE = new Set(
  'cd chdir command builtin pushd popd export set unset alias eval source . trap hash read readonly declare typeset'.split(
    ' ',
  ),
);
/** With more arguments, which a rule admits, these would run or destroy anything. */
const OPEN_ENDED = new Set(
  (
    'sh bash zsh dash cmd powershell pwsh env exec sudo doas xargs find time timeout nice nohup watch ssh ' +
    'rm rmdir del mv cp dd tee chmod chown kill sed awk curl wget'
  ).split(' '),
);
/** Alone, or with options only, these take the program to run from their next argument. */
const LAUNCHERS =
  /^(git|node|deno|bun|bunx|npx|npm|pnpm|yarn|python[\d.]*|py|uv|uvx|ruby|perl|php|java|go|cargo|docker)( (run|exec|x|dlx))?$/;
const WRITES = /^-o$|^--?(out|write|fix|in-place|delete|fprint|fls)/;
const RUNS =
  /^--?(exec|ok|eval|require|import|loader|pre(=|$)|script-shell|node-options|toolexec|config|upload-pack)/;

/** How many of the words the longest matching rule covers; 0 if none matches. */
export function wordsCovered(words: string[], rules: string[]): number {
  const matching = rules
    .map(wordsOfRule)
    .filter((rule) => rule.every((word, index) => word === words[index]));
  return Math.max(0, ...matching.map((rule) => rule.length));
}

function wordsOfRule(rule: string): string[] {
  const [segment, ...others] = splitCommand(rule) ?? [];
  const isPlain =
    segment && others.length + segment.assignments.length + segment.redirections.length === 0;
  return isPlain ? segment.words.map(({ text }) => text) : [];
}

/** What "Always allow here" would store, where a rule would mean what the user saw. */
export function ruleFor(words: string[]): string | undefined {
  const program = (words[0] ?? '').replace(/^.*[\\/]/s, '').replace(/\.(exe|cmd|bat)$/i, '');
  const operands = words.slice(1).filter((word) => !word.startsWith('-') || word === '--version');
  return OPEN_ENDED.has(program) || LAUNCHERS.test([program, ...operands].join(' '))
    ? undefined
    : words.map(quoteWord).join(' ');
}

/** Why these words, which follow those that a rule spells out, need approval. */
export function objectToExtraWords(words: string[]): string | undefined {
  const option = words.find((word) => WRITES.test(word) || RUNS.test(word));
  return option && `The option ${option.split('=')[0]} may write a file or start a program.`;
}

/** What no rule allows. */
export async function objectToArguments(
  [program = '', ...args]: string[],
  root: string,
): Promise<string | undefined> {
  if (SHELL_STATE.has(program)) return `${program} changes what the commands after it do.`;
  let objection: string | undefined;
  for (const path of new Set(args.flatMap(possiblePaths)))
    objection ??= await objectToPath(path, root);
  return objection;
}

/** We do not know the program, so `-fpath`, `--file=path`, `rev:path` and `@path` all count. */
function possiblePaths(word: string): string[] {
  const afterShortOption = /^-[a-z]/i.test(word)
    ? [word.slice(2), word.replace(/^-[a-z]+/i, '')]
    : [];
  return [word, ...afterShortOption, ...word.split(/[=:,@]/)];
}
