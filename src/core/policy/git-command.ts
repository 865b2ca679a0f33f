import { execFile } from 'node:child_process';
import { lstat } from 'node:fs/promises';
import { dirname, join, parse } from 'node:path';
import { GLOBAL_OPTIONS, mayPrintHunks, type GitOptions } from './git-options';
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

const LOOKUP_TIMEOUT_MS = 5000;

export function readGitCall(words: string[]): GitCall {
  const at = words.findIndex((word, index) => index > 0 && !GLOBAL_OPTIONS.has(word));
  return at < 0 ? { subcommand: '', args: [] } : { subcommand: words[at] ?? '', args: words.slice(at + 1) };
}

/** Why this call of a read-only subcommand needs approval, if it does. */
export async function objectToGit(call: GitCall, known: GitOptions, root: string, isFiltered: boolean): Promise<string | undefined> {
  const { options, operands, paths } = sortArguments(call.args, known);
  const unknown = options.find((option) => !known.long.has(option.split('=')[0] ?? '') && !known.short.test(option));
  if (unknown) return `The option ${unknown} is not known to be safe for git ${call.subcommand}.`;
  if (options.some((option) => /^--(format|pretty)=.*%([-+ ]?G|x)/s.test(option.replace(/%x(09|2[0-9a-f]|7c)/gi, '')))) {
    return 'That format checks signatures or prints raw bytes.';
  }
  if (mayPrintHunks(call.subcommand, options) && (isFiltered || options.includes('--graph'))) {
    return 'The diff would be reshaped, so secret files could not be left out of it.';
  }
  const readsObjects = ['show', 'diff'].includes(call.subcommand);
  const top = readsObjects ? await repositoryTop(root) : root;
  let objection: string | undefined;
  for (const operand of operands) objection ??= await objectToOperand(operand, root, top);
  for (const path of paths) objection ??= await objectToOperand(path, root, root);
  return objection ?? (readsObjects ? objectToObjects(operands, root) : undefined);
}

function sortArguments(args: string[], known: GitOptions): SortedArguments {
  const end = args.includes('--') ? args.indexOf('--') : args.length;
  const sorted: SortedArguments = { options: [], operands: [], paths: args.slice(end + 1) };
  for (let at = 0; at < end; at++) {
    const word = args[at] ?? '';
    (word.startsWith('-') && word !== '-' ? sorted.options : sorted.operands).push(word);
    // A value that looks like an option is judged as one, in case git does not take it for the value.
    if (known.text.has(word)) at += args[at + 1]?.startsWith('-') ? 0 : 1;
    else if (word.startsWith('-L') && !known.text.has('-L')) sorted.paths.push(word.slice(2));
  }
  return sorted;
}

/** `rev:path`, `:2:path` and `10,20:path` all end in a path, which starts at `base` unless it says otherwise. */
async function objectToOperand(word: string, root: string, base: string): Promise<string | undefined> {
  if (/^:(\/|\((?!exclude\))|[!^]\/)/.test(word)) return `${word} may reach outside the workspace.`;
  if (/^:[!^(]/.test(word)) return undefined;
  let objection = await objectToPath(word, root);
  for (const { index } of word.matchAll(/:/g)) {
    const tail = word.slice(index + 1);
    objection ??= await objectToPath(tail, root, /^\.\.?\//.test(tail) ? root : base);
  }
  return objection;
}

async function repositoryTop(root: string): Promise<string> {
  for (let folder = root; folder !== dirname(folder); folder = dirname(folder)) {
    if (await lstat(join(folder, '.git')).then(() => true, () => false)) return folder;
  }
  return root;
}

/** The id of a file's content or of a folder hides its name, and only git can tell one from a commit's. */
async function objectToObjects(operands: string[], root: string): Promise<string | undefined> {
  const revisions = operands.flatMap((operand) => (operand.split(':')[0] ?? '').split(/\.{2,3}/)).map((revision) => revision.replace(/^\^/, ''));
  const doubtful = [...new Set(revisions)].filter((revision) => revision !== '' && !/^(HEAD|@)([~^]\d*)*$/.test(revision));
  if (doubtful.length === 0) return undefined;
  const types = await objectTypes(doubtful, root);
  if (!types) return 'git could not say what the arguments name.';
  const hidden = doubtful.find((_, index) => /^(blob|tree)$| ambiguous$/.test(types[index] ?? ''));
  return hidden && `${hidden} names a file or folder by its id, so it may be a secret one.`;
}

function objectTypes(revisions: string[], root: string): Promise<string[] | undefined> {
  const { PATH, HOME, USERPROFILE, SystemRoot } = process.env;
  // Started outside the workspace, where Windows would look for git.exe first.
  const options = { cwd: parse(root).root, env: { PATH, HOME, USERPROFILE, SystemRoot }, timeout: LOOKUP_TIMEOUT_MS, windowsHide: true };
  const args = ['-C', root, '-c', 'safe.bareRepository=explicit', '-c', 'protocol.allow=never', 'cat-file', '--batch-check=%(objecttype)'];
  return new Promise((resolve) => {
    const child = execFile('git', args, options, (error, stdout) => resolve(error ? undefined : stdout.split('\n')));
    child.stdin?.on('error', () => undefined).end(revisions.map((revision) => `${revision}^{}\n`).join(''));
  });
}
