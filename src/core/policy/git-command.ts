import { repositoryTop } from '../util/repository';
import { objectToIds } from './git-objects';
import { GLOBAL_OPTIONS, mayPrintHunks, TEXT_OPTIONS, type GitOptions } from './git-options';
import { optionName } from './option-name';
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
/** A pathspec that starts at the top of the repository, or has other magic than `exclude`. */
const MAGIC_PATHSPEC = /^:([!^]?\/|\((?!exclude\)))/;
/** After a colon, these start at the working folder, and not at the top of the repository. */
const STARTS_AT_WORKING_FOLDER = /^(\.\.?\/|[!^(])/;
/** `%G` starts gpg, and `%x` could print a control character that hides a line from us. */
const UNSAFE_FORMAT = /^--(format|pretty)=.*%[-+ ]?(G|x(?!0[9a]|[2-7]))/s;

export function parseGitCall(words: string[]): GitCall {
  const at = words.findIndex((word, index) => index > 0 && !GLOBAL_OPTIONS.has(word));
  if (at < 0) return { subcommand: '', args: [] };
  return { subcommand: words[at] ?? '', args: words.slice(at + 1) };
}

/** Why this call of a read-only subcommand needs approval, if it does. */
export async function objectToGit(
  call: GitCall,
  safeOptions: GitOptions,
  root: string,
  isOutputReshaped: boolean,
): Promise<string | undefined> {
  const { subcommand } = call;
  const sorted = sortArguments(call);
  const { options } = sorted;
  const unknown = options.find((option) => !isAmong(option, safeOptions));
  if (unknown) return `The option ${unknown} is not known to be safe for git ${subcommand}.`;
  if (options.some((option) => UNSAFE_FORMAT.test(option))) {
    return 'That format checks signatures or prints control characters.';
  }
  if (mayPrintHunks(subcommand, options) && (isOutputReshaped || options.includes('--graph'))) {
    return 'The diff would be reshaped, so secret files could not be left out of it.';
  }
  return objectToOperands(subcommand, sorted, root);
}

function isAmong(option: string, { long, short }: GitOptions): boolean {
  return long.has(optionName(option)) || short.test(option);
}

async function objectToOperands(
  subcommand: string,
  { operands, paths }: SortedArguments,
  root: string,
): Promise<string | undefined> {
  const readsObjects = subcommand === 'show' || subcommand === 'diff';
  // The path in `rev:path` starts there.
  const top = readsObjects ? await repositoryTop(root) : root;
  const rangeEnds = operands.flatMap((operand) => operand.split(RANGE));
  for (const operand of new Set([...operands, ...rangeEnds])) {
    const objection = await objectToOperand(operand, root, top);
    if (objection) return objection;
  }
  for (const path of paths) {
    const objection = await objectToOperand(path, root, root);
    if (objection) return objection;
  }
  return readsObjects ? objectToIds(rangeEnds, root) : undefined;
}

/**
 * An option can take the next word for its value, even `--` or another option. So every word with a
 * dash is judged as an option. A value goes unjudged only in `git log`, which prints a file's lines
 * only as a diff.
 */
function sortArguments({ subcommand, args }: GitCall): SortedArguments {
  const sorted: SortedArguments = { options: [], operands: [], paths: [] };
  const dashes = args.indexOf('--');
  for (const [index, word] of args.entries()) {
    if (word === '--') continue;
    const followsDashes = dashes >= 0 && index > dashes;
    const isSearchText = subcommand === 'log' && TEXT_OPTIONS.has(args[index - 1] ?? '');
    if (word.startsWith('-')) sorted.options.push(word);
    else if (followsDashes) sorted.paths.push(word);
    else if (!isSearchText) sorted.operands.push(word);
    // Except in blame, `-L10,20:path` names a file.
    if (word.startsWith('-L') && subcommand !== 'blame') sorted.paths.push(word.slice(2));
  }
  return sorted;
}

/** `rev:path`, `:2:path` and `10,20:path` all end in a path, which as a rule starts at `base`. */
async function objectToOperand(
  word: string,
  root: string,
  base: string,
): Promise<string | undefined> {
  const afterColons = [...word.matchAll(/:/g)].map(({ index }) => word.slice(index + 1));
  if (MAGIC_PATHSPEC.test(word) || afterColons.length > MOST_COLONS) {
    return `${word} may reach outside the workspace.`;
  }
  const wordObjection = await objectToPath(word, root);
  if (wordObjection) return wordObjection;
  for (const path of afterColons) {
    const start = STARTS_AT_WORKING_FOLDER.test(path) ? root : base;
    const objection = await objectToPath(path, root, start);
    if (objection) return objection;
  }
  return undefined;
}
