// The user's own entries on the allow-list. A rule is the first words of a command.
import { splitCommand } from '../util/shell-words';
import { optionName } from './option-name';
import { objectToPaths } from './paths';

/** Each list has names with spaces between. */
export function programs(...lists: string[]): Set<string> {
  return new Set(lists.flatMap((list) => list.split(' ')));
}

/** They change the folder or the environment of the next segment, which was judged without that. */
const CHANGE_SHELL_STATE = programs(
  'cd chdir command builtin pushd popd export set unset alias eval source . trap hash',
  'read readonly declare typeset',
);

const WRITING_OPTION = /^-o$|^--?(out|write|fix|in-place|delete|fprint|fls)/;
const RUNNING_OPTION = /^--?(exec|ok|eval|pre(=|$)|script-shell|toolexec|upload-pack)/;
const CODE_LOADING_OPTION = /^--?(require|import|loader|node-options|config)/;
const FORCING_OPTION = /^--?(force(=|$)|unsafe|basetemp|cache-?clear|update-?snapshot)/i;
const RISKY_OPTIONS = [WRITING_OPTION, RUNNING_OPTION, CODE_LOADING_OPTION, FORCING_OPTION];

/** How many of the words the longest matching rule covers; 0 if none matches. */
export function wordsCovered(words: string[], rules: string[]): number {
  const matching = rules
    .map(wordsOfRule)
    .filter((rule) => rule.every((word, index) => word === words[index]));
  return Math.max(0, ...matching.map((rule) => rule.length));
}

/** Whether the text can be a rule: one command, with no redirection and no variable set. */
export function isRule(text: string): boolean {
  return wordsOfRule(text).length > 0;
}

function wordsOfRule(rule: string): string[] {
  const [segment, ...others] = splitCommand(rule) ?? [];
  if (!segment || others.length > 0) return [];
  if (segment.assignments.length > 0 || segment.redirections.length > 0) return [];
  return segment.words.map(({ text }) => text);
}

export function programName(path: string): string {
  const fileName = path.split(/[\\/]/).at(-1) ?? '';
  return fileName.replace(/\.(exe|cmd|bat)$/i, '');
}

/** Why these words, which follow those that a rule spells out, need approval. */
export function objectToExtraWords(words: string[]): string | undefined {
  const option = words.find((word) => RISKY_OPTIONS.some((risky) => risky.test(word)));
  if (!option) return undefined;
  return `The option ${optionName(option)} may write a file or start a program.`;
}

/** What no rule allows. */
export async function objectToArguments(
  [program = '', ...args]: string[],
  root: string,
): Promise<string | undefined> {
  if (CHANGE_SHELL_STATE.has(program)) return `${program} changes what the commands after it do.`;
  return objectToPaths(args.flatMap(possiblePaths), root);
}

/** We do not know the program, so `-fpath`, `--file=path`, `rev:path` and `@path` all count. */
function possiblePaths(word: string): string[] {
  const pieces = word.split(/[=:,@]/);
  const shortOptions = /^-[a-z]+/i.exec(word)?.[0];
  if (!shortOptions) return [word, ...pieces];
  return [word, word.slice(2), word.slice(shortOptions.length), ...pieces];
}
