import { objectToIds, repositoryTop } from './git-objects';
import { GLOBAL_OPTIONS, mayPrintHunks, TEXT_OPTIONS, type GitOptions } from './git-options';
import { objectToPath } from './paths';

export interface GitCall {
  subcommand: string;
  args: string[];
}

interface SortedArguments {
  options: string[];
  /** Revisions and paths, which git tells apart only by trying. */
  operands: string[];
  /** What follows `--`, and the files of `-L`. */
  paths: string[];
}

const RANGE = /\.{2,3}(?![./])/;
const MOST_COLONS = 4;
/** `%G` starts gpg, and `%x` could print a control character that hides a line from us. */
const UNSAFE_FORMAT = /^--(format|pretty)=.*%[-+ ]?(G|x(?!0[9a]|[2-7]))/s;

export function readGitCall(words: string[]): GitCall {
  const at = words.findIndex((word, index) => index > 0 && !GLOBAL_OPTIONS.has(word));
  return at < 0
    ? { subcommand: '', args: [] }
    : { subcommand: words[at] ?? '', args: words.slice(at + 1) };
}

/** Why this call of a read-only subcommand needs approval, if it does. */
export async function objectToGit(
  call: GitCall,
  known: GitOptions,
  root: string,
  isFiltered: boolean,
): Promise<string | undefined> {
  const { options, operands, paths } = sortArguments(call);
  const unknown = options.find(
    (option) => !known.long.has(option.split('=')[0] ?? '') && !known.short.test(option),
  );
  if (unknown) return `The option ${unknown} is not known to be safe for git ${call.subcommand}.`;
  if (options.some((option) => UNSAFE_FORMAT.test(option)))
    return 'That format checks signatures or prints control characters.';
  if (mayPrintHunks(call.subcommand, options) && (isFiltered || options.includes('--graph'))) {
    return 'The diff would be reshaped, so secret files could not be left out of it.';
  }
  const readsObjects = ['show', 'diff'].includes(call.subcommand);
  const top = readsObjects ? await repositoryTop(root) : root;
  const ends = operands.flatMap((operand) => operand.split(RANGE));
  let objection: string | undefined;
  for (const operand of new Set([...operands, ...ends]))
    objection ??= await objectToOperand(operand, root, top);
  for (const path of paths) objection ??= await objectToOperand(path, root, root);
  return objection ?? (readsObjects ? objectToIds(ends, root) : undefined);
}

/**
 * An option can take the next word for its value, even `--` or another option. So every word with a dash is judged as
 * an option, and a value goes unjudged only in `git log`, which prints a file's lines in no other way than as a diff.
 */
function sortArguments({ subcommand, args }: GitCall): SortedArguments {
  const sorted: SortedArguments = { options: [], operands: [], paths: [] };
  const dashes = args.indexOf('--');
  for (const [index, word] of args.entries()) {
    if (word === '--') continue;
    if (word.startsWith('-')) sorted.options.push(word);
    else if (dashes >= 0 && index > dashes) sorted.paths.push(word);
    else if (subcommand !== 'log' || !TEXT_OPTIONS.has(args[index - 1] ?? ''))
      sorted.operands.push(word);
    if (word.startsWith('-L') && subcommand !== 'blame') sorted.paths.push(word.slice(2));
  }
  return sorted;
}

/** `rev:path`, `:2:path` and `10,20:path` all end in a path, which starts at `base` unless it says otherwise. */
async function objectToOperand(
  word: string,
  root: string,
  base: string,
): Promise<string | undefined> {
  const tails = [...word.matchAll(/:/g)].map(({ index }) => word.slice(index + 1));
  if (/^:([!^]?\/|\((?!exclude\)))/.test(word) || tails.length > MOST_COLONS)
    return `${word} may reach outside the workspace.`;
  let objection = await objectToPath(word, root);
  for (const tail of tails)
    objection ??= await objectToPath(tail, root, /^(\.\.?\/|[!^(])/.test(tail) ? root : base);
  return objection;
}
