import { splitCommand, type ShellSegment, type ShellWord } from '../util/shell-words';
import { objectToGit, parseGitCall } from './git-command';
import { READ_ONLY_GIT } from './git-options';
import { expandGlob, objectToPaths } from './paths';
import { optionName } from './option-name';
import { ruleFor } from './rule-offer';
import { objectToArguments, objectToExtraWords, wordsCovered } from './rules';

export type CommandJudgement =
  | { allowed: true }
  /** `rule` is what "Always allow here" would store, if that would let this command through. */
  | { allowed: false; reason: string; rule?: string };

interface CommandPolicy {
  /** The workspace's real path, where the command will run. */
  root: string;
  /** The user's rules. */
  allowed: string[];
  platform?: NodeJS.Platform;
}

/** A longer command asks without being read. */
const LONGEST_COMMAND = 4096;
const MOST_GLOBS = 8;
const MOST_SEGMENTS = 16;
const CONTROL_EXCEPT_TAB = /(?!\t)\p{Cc}/u;
/** cmd.exe has other quotes, escapes and variables than sh, no comments, and no `;`. */
const DIFFERS_IN_CMD = /['\\^!;#]|""|%[\w()]+(:[^%]*)?%/;
/** Not `-L` or `-H`, which follow links. */
const LS_SHORT_OPTION = /^-([1aAbBcCdfFgGhiklmnopqQrRsStuUvxX]+|-)$/;
const LS_LONG_OPTIONS = new Set([
  '--all',
  '--almost-all',
  '--classify',
  '--color',
  '--directory',
  '--group-directories-first',
  '--human-readable',
  '--recursive',
  '--reverse',
  '--sort',
]);
/** After one of these, a diff still has each file's name above its hunks. */
const KEEPS_HEADERS = /^(head( -n)?( -?\d+)?|wc( -[a-z]+)?|cat)$/;

/** Whether the command may run without asking. Whatever is not understood asks. */
export async function judgeCommand(
  command: string,
  policy: CommandPolicy,
): Promise<CommandJudgement> {
  const { root, allowed: rules, platform = process.platform } = policy;
  const textObjection = objectToText(command, platform);
  if (textObjection) return needsApproval(textObjection);
  const segments = splitCommand(command) ?? [];
  const formObjection = objectToForm(segments);
  if (formObjection) return needsApproval(formObjection);

  const unlisted: string[][] = [];
  for (const [index, segment] of segments.entries()) {
    const written = wordsOf(segment);
    const expanded = await expandWords(segment.words, root);
    if (!expanded) {
      return needsApproval(
        'A wildcard matches too much to check, or a name that starts with a dash.',
      );
    }
    const covered = isAlwaysListed(written) ? written.length : wordsCovered(written, rules);
    const extraWords = covered > 0 ? written.slice(covered) : [];
    const objection =
      objectToExtraWords(extraWords) ??
      (await objectToProgram(expanded, root, isReshaped(segments.slice(index))));
    if (objection) return needsApproval(objection);
    if (covered === 0) unlisted.push(written);
  }
  return judgeUnlisted(unlisted);
}

/**
 * For a command that ran without asking: whether it is one of those that only read. One that the user
 * allowed may do anything.
 */
export function onlyReads(command: string): boolean {
  const segments = splitCommand(command);
  return segments?.every((segment) => isAlwaysListed(wordsOf(segment))) ?? false;
}

function needsApproval(reason: string): CommandJudgement {
  return { allowed: false, reason };
}

/** `unlisted` has the words of each segment whose only fault is that no rule covers it. */
function judgeUnlisted(unlisted: string[][]): CommandJudgement {
  const [first] = unlisted;
  if (!first) return { allowed: true };
  const reason = `${first.slice(0, 3).join(' ')} is not on the allow-list.`;
  const rule = unlisted.length === 1 ? ruleFor(first) : undefined;
  return rule ? { allowed: false, reason, rule } : needsApproval(reason);
}

/** Why the command is not even parsed, if so. */
function objectToText(command: string, platform: NodeJS.Platform): string | undefined {
  if (command.length > LONGEST_COMMAND) return `It is longer than ${LONGEST_COMMAND} characters.`;
  if (CONTROL_EXCEPT_TAB.test(command)) return 'It holds a line break or a control character.';
  if (platform === 'win32' && DIFFERS_IN_CMD.test(command)) {
    return 'It uses characters that cmd.exe reads in its own way.';
  }
  return undefined;
}

/** Why the command's shell syntax alone needs approval, if it does. */
function objectToForm(segments: ShellSegment[]): string | undefined {
  if (segments.length === 0) return 'It is not a plain command.';
  if (segments.some(({ redirections }) => redirections.length > 0)) return 'It has a redirection.';
  if (segments.some(({ assignments }) => assignments.length > 0)) {
    return 'It sets an environment variable.';
  }
  if (segments.some(({ operator }) => operator === '&')) {
    return 'It runs something in the background.';
  }
  const allWords = segments.flatMap(({ words }) => words);
  const hasGlobForProgram = segments.some(({ words: [program] }) => program?.glob);
  if (hasGlobForProgram || allWords.some(({ expands }) => expands)) {
    return 'It has a substitution, a variable or another expansion.';
  }
  const globs = allWords.filter(({ glob }) => glob);
  if (segments.length > MOST_SEGMENTS || globs.length > MOST_GLOBS) {
    return 'It has too many parts to check.';
  }
  return undefined;
}

function wordsOf({ words }: ShellSegment): string[] {
  return words.map(({ text }) => text);
}

/** A glob stays beside its matches, since the shell passes it on when nothing matches. */
async function expandWords(words: ShellWord[], root: string): Promise<string[] | undefined> {
  const expanded: string[] = [];
  for (const { text, glob } of words) {
    const matches = glob ? await expandGlob(text, root) : [];
    // A file named like an option would become one.
    if (!matches || matches.some((match) => match.startsWith('-'))) return undefined;
    expanded.push(text, ...matches);
  }
  return expanded;
}

function isAlwaysListed(words: string[]): boolean {
  const [program] = words;
  if (program === 'git') return READ_ONLY_GIT.has(parseGitCall(words).subcommand);
  return program === 'ls' || program === 'pwd';
}

/** Whether the first segment is piped into something that could part a hunk from its header. */
function isReshaped([segment, ...rest]: ShellSegment[]): boolean {
  if (segment?.operator !== '|') return false;
  const [next] = rest;
  if (!next || !KEEPS_HEADERS.test(wordsOf(next).join(' '))) return true;
  return isReshaped(rest);
}

async function objectToProgram(
  words: string[],
  root: string,
  isOutputReshaped: boolean,
): Promise<string | undefined> {
  const [program, ...args] = words;
  if (program === 'ls') return objectToLs(args, root);
  if (program !== 'git') return objectToArguments(words, root);

  const call = parseGitCall(words);
  const safeOptions = READ_ONLY_GIT.get(call.subcommand);
  if (safeOptions) return objectToGit(call, safeOptions, root, isOutputReshaped);
  if (call.subcommand.startsWith('-') && call.subcommand !== '--version') {
    return `The option ${call.subcommand} changes how git runs.`;
  }
  return objectToArguments(words, root);
}

async function objectToLs(args: string[], root: string): Promise<string | undefined> {
  const unknown = args.find((word) => word.startsWith('-') && !isSafeLsOption(word));
  if (unknown) return `The option ${unknown} is not known to be safe for ls.`;
  return objectToPaths(args, root);
}

function isSafeLsOption(option: string): boolean {
  return LS_SHORT_OPTION.test(option) || LS_LONG_OPTIONS.has(optionName(option));
}
