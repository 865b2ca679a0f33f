import { posix } from 'node:path';
import { withForwardSlashes } from '../../process';
import { type ShellSegment, type ShellWord, splitCommand } from '../../util/shell-words';
import { isInside } from '../../util/paths';
import { readText } from '../project-files';
import type { Invocation } from './invocation';
import { programIndex, programOf } from './launchers';
import { makeScripts } from './makefile';
import { packageScripts, type Script } from './package-scripts';
import { folderBelow } from './script-call';

export interface Stage extends Invocation {
  /** All of its words, launchers included. */
  words: ShellWord[];
  /** The command may succeed without it: it follows `||`, or stands in a branch or a loop. */
  optional: boolean;
  /** It only reads what another program printed. */
  piped: boolean;
  /** The package script or make target that starts it. */
  scriptName?: string;
}

export interface Expansion {
  /** The programs that do the work, in order. */
  stages: Stage[];
  /** Every program that the shell has to find. */
  programs: Set<string>;
  /** The Makefiles and shell scripts on the way, relative to the root. */
  files: Set<string>;
}

const DEEPEST_SCRIPT = 8;
const MOST_SEGMENTS = 2000;
const LONGEST_SCRIPT = 100_000;

const SHELLS = ['sh', 'bash', 'dash', 'zsh'];
const SHELL_SHEBANG = /^#!.*\b(ba|da|z)?sh\b/;
const INLINE_SCRIPT_OPTION = /^-\w*c$/;
const SUBSTITUTION = /[$`]/;
const LINE_END = /[\n;]/;
const CONDITION_OR_SUBSHELL = /&&|\|\||[()]/;
const LEADING_KEYWORDS = /^((if|then|else|elif|do|while|until|[{!]) +)+/;
/** Installed programs, and the wrappers of Maven and Gradle, are no scripts to look into. */
const NOT_OWN_SCRIPT = /node_modules\/|(mvn|gradle)w$|venv\//;
/** Among the arguments of `concurrently`, the commands have a space or are `npm:name`. */
const CONCURRENT_COMMAND = /[ :]/;
const SCRIPT_SHORTHAND = /^(npm|pnpm|yarn):/;

/** Follows a command through package scripts, make and shell scripts, by reading alone. */
export async function expandCommand(
  root: string,
  command: string,
  platform = process.platform,
): Promise<Expansion> {
  const expansion: Expansion = { stages: [], programs: new Set(), files: new Set() };
  let segmentsLeft = MOST_SEGMENTS;

  /** `callers` are the stages on the way here, so a script that calls itself is followed once. */
  async function expand(script: Script, callers: string[]): Promise<void> {
    const text = withForwardSlashes(script.command, platform);
    const segments = splitCommand(text);
    const isPlain = segments !== undefined;
    let { folder } = script;
    let operatorBefore: ShellSegment['operator'];
    for (const segment of segments ?? splitLoosely(text)) {
      if (segmentsLeft === 0) return;
      segmentsLeft -= 1;
      const stage = stageOf(segment, {
        folder,
        optional: script.optional === true || !isPlain || operatorBefore === '||',
        direct: callers.length === 0 && isPlain,
        piped: operatorBefore === '|',
      });
      operatorBefore = segment.operator;
      if (!stage) continue;
      if (stage.program === 'cd') folder = folderAfterCd(stage);
      await follow({ ...stage, scriptName: script.name }, callers);
    }
  }

  async function follow(stage: Stage, callers: string[]): Promise<void> {
    for (const { text } of programWords(stage)) expansion.programs.add(programOf(text));
    const call = JSON.stringify([stage.folder, stage.program, stage.args]);
    const mayDescend = callers.length < DEEPEST_SCRIPT && !callers.includes(call);
    const scripts = mayDescend ? await scriptsBehind(root, stage, expansion.files) : undefined;
    if (!scripts) {
      expansion.stages.push(stage);
      return;
    }
    for (const script of scripts) {
      const optional = script.optional === true || stage.optional;
      await expand({ ...script, optional }, [...callers, call]);
    }
  }

  await expand({ command, folder: '' }, []);
  return expansion;
}

/** The words of its launchers, and last the one that names its program. */
function programWords({ words, args }: Stage): ShellWord[] {
  return words.slice(0, words.length - args.length);
}

/** A folder that only the shell can work out is taken to be the root. */
function folderAfterCd({ folder, args: [target = ''] }: Stage): string {
  return SUBSTITUTION.test(target) ? '' : folderBelow(folder, target);
}

function stageOf(
  { words }: ShellSegment,
  context: Pick<Stage, 'folder' | 'direct' | 'optional' | 'piped'>,
): Stage | undefined {
  const texts = words.map(({ text }) => text);
  const [program, ...args] = texts.slice(programIndex(texts));
  if (program === undefined) return undefined;
  return { ...context, program: programOf(program), args, words };
}

/** The simple commands of a script with branches, loops or subshells. Not all of them need run. */
function splitLoosely(script: string): ShellSegment[] {
  const lines = script.replaceAll('\\\n', ' ').split(LINE_END);
  return lines
    .flatMap((line) => (splitCommand(line) ? [line] : line.split(CONDITION_OR_SUBSHELL)))
    .map((piece) => piece.trim().replace(LEADING_KEYWORDS, ''))
    .flatMap((piece) => splitCommand(piece) ?? []);
}

/** `undefined` for a stage that does the work itself. Files that are read are added to `files`. */
async function scriptsBehind(
  root: string,
  stage: Stage,
  files: Set<string>,
): Promise<Script[] | undefined> {
  const { program, args, folder } = stage;
  if (program === 'make' || program === 'gmake') {
    const made = await makeScripts(root, stage);
    if (!made) return undefined;
    files.add(made.file);
    return made.scripts.length > 0 ? made.scripts : undefined;
  }
  if (program === 'concurrently') {
    return args
      .filter((word) => CONCURRENT_COMMAND.test(word))
      .map((word) => ({ command: word.replace(SCRIPT_SHORTHAND, '$1 run '), folder }));
  }
  if (SHELLS.includes(program)) {
    const option = args.findIndex((word) => INLINE_SCRIPT_OPTION.test(word));
    if (option >= 0) return [{ command: args[option + 1] ?? '', folder }];
  }

  const script = await shellScriptOf(root, stage);
  if (!script) return packageScripts(root, stage);
  files.add(script.path);
  return script.text.length > LONGEST_SCRIPT ? undefined : [{ command: script.text, folder }];
}

/** The project's own shell script that a stage runs, as `sh file` or by its path. */
async function shellScriptOf(
  root: string,
  stage: Stage,
): Promise<{ path: string; text: string } | undefined> {
  const isShell = SHELLS.includes(stage.program);
  const written = isShell
    ? stage.args.find((word) => !word.startsWith('-'))
    : programWords(stage).at(-1)?.text;
  if (written === undefined) return undefined;
  if (!isShell && !written.includes('/')) return undefined;

  const path = posix.join(stage.folder, written);
  if (!isInside(path) || NOT_OWN_SCRIPT.test(path)) return undefined;
  const text = await readText(root, path);
  if (text === undefined) return undefined;
  return isShell || SHELL_SHEBANG.test(text.slice(0, 100)) ? { path, text } : undefined;
}
