import { splitCommand, type ShellSegment, type ShellWord } from '../util/shell-words';
import { objectToGit, readGitCall } from './git-command';
import { READ_ONLY_GIT } from './git-options';
import { expandGlob, objectToPath } from './paths';
import { objectToArguments, objectToExtraWords, ruleFor, wordsCovered } from './rules';

export type CommandJudgement =
  | { allowed: true }
  /** `rule` is what "Always allow here" would store. It is given only if it would let this very command through. */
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
/** Not `-L` or `-H`, which follow links. */
const LS_SHORT_OPTION = /^-([1aAbBcCdfFgGhiklmnopqQrRsStuUvxX]+|-)$/;
const LS_LONG_OPTION =
  /^--(all|almost-all|classify|color|directory|group-directories-first|human-readable|recursive|reverse|sort)(=|$)/;
/** After one of these, a diff still has each file's name above its hunks. */
const KEEPS_HEADERS = /^(head( -n)?( -?\d+)?|wc( -[a-z]+)?|cat)$/;

/** Whether the command may run without asking. Whatever is not understood asks. */
export async function judgeCommand(
  command: string,
  policy: CommandPolicy,
): Promise<CommandJudgement> {
  const segments = readSegments(command, policy.platform ?? process.platform);
  if (typeof segments === 'string') return { allowed: false, reason: segments };

  const unlisted: string[][] = [];
  for (const [index, segment] of segments.entries()) {
    const written = segment.words.map(({ text }) => text);
    const words = await expandWords(segment.words, policy.root);
    if (!words)
      return {
        allowed: false,
        reason: 'A wildcard matches too much to check, or a name that starts with a dash.',
      };
    const covered = isBuiltIn(written) ? written.length : wordsCovered(written, policy.allowed);
    const extra = covered > 0 ? written.slice(covered) : [];
    const reason =
      objectToExtraWords(extra) ??
      (await objectTo(words, policy.root, isReshaped(segments.slice(index))));
    if (reason) return { allowed: false, reason };
    if (covered === 0) unlisted.push(written);
  }

  const [first, ...others] = unlisted;
  if (!first) return { allowed: true };
  const rule = others.length === 0 ? ruleFor(first) : undefined;
  return {
    allowed: false,
    reason: `${first.slice(0, 3).join(' ')} is not on the allow-list.`,
    ...(rule && { rule }),
  };
}

/** The segments, or why the command's form alone needs approval. */
function readSegments(command: string, platform: NodeJS.Platform): ShellSegment[] | string {
  if (command.length > LONGEST_COMMAND) return `It is longer than ${LONGEST_COMMAND} characters.`;
  if (/(?!\t)\p{Cc}/u.test(command)) return 'It holds a line break or a control character.';
  // cmd.exe has other quotes, escapes and variables than sh, no comments, and no `;`. Only what both read alike is judged.
  if (platform === 'win32' && /['\\^!;#]|""|%[\w()]+(:[^%]*)?%/.test(command))
    return 'It uses characters that cmd.exe reads in its own way.';
  const segments = splitCommand(command);
  if (!segments?.length) return 'It is not a plain command.';
  if (segments.some(({ redirections }) => redirections.length > 0)) return 'It has a redirection.';
  if (segments.some(({ assignments }) => assignments.length > 0))
    return 'It sets an environment variable.';
  if (segments.some(({ operator }) => operator === '&'))
    return 'It runs something in the background.';
  if (segments.some(({ words }) => words.some(({ expands }) => expands) || words[0]?.glob)) {
    return 'It has a substitution, a variable or another expansion.';
  }
  const globs = segments.flatMap(({ words }) => words.filter(({ glob }) => glob));
  return segments.length > MOST_SEGMENTS || globs.length > MOST_GLOBS
    ? 'It has too many parts to check.'
    : segments;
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

function isBuiltIn(words: string[]): boolean {
  return words[0] === 'git'
    ? READ_ONLY_GIT.has(readGitCall(words).subcommand)
    : words[0] === 'ls' || words[0] === 'pwd';
}

/** Whether the first segment's output is piped through something that could part a hunk from its header. */
function isReshaped([segment, ...rest]: ShellSegment[]): boolean {
  if (segment?.operator !== '|') return false;
  return (
    !KEEPS_HEADERS.test(rest[0]?.words.map(({ text }) => text).join(' ') ?? '') || isReshaped(rest)
  );
}

async function objectTo(
  words: string[],
  root: string,
  isFiltered: boolean,
): Promise<string | undefined> {
  if (words[0] === 'ls') return objectToLs(words.slice(1), root);
  if (words[0] !== 'git') return objectToArguments(words, root);
  const call = readGitCall(words);
  const known = READ_ONLY_GIT.get(call.subcommand);
  if (known) return objectToGit(call, known, root, isFiltered);
  const isRedirected = call.subcommand.startsWith('-') && call.subcommand !== '--version';
  return isRedirected
    ? `The option ${call.subcommand} changes how git runs.`
    : objectToArguments(words, root);
}

async function objectToLs(args: string[], root: string): Promise<string | undefined> {
  const unknown = args.find(
    (word) => word.startsWith('-') && !LS_SHORT_OPTION.test(word) && !LS_LONG_OPTION.test(word),
  );
  let objection = unknown && `The option ${unknown} is not known to be safe for ls.`;
  for (const word of args) objection ??= await objectToPath(word, root);
  return objection;
}
