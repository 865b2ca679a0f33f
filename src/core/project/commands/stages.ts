import { posix } from 'node:path';
import { type ShellSegment, type ShellWord, splitCommand } from '../../util/shell-words';
import { isInside } from '../../util/paths';
import { readText } from '../project-files';
import type { Invocation } from './invocation';
import { programIndex, programOf } from './launchers';
import { makeScripts } from './makefile';
import { folderBelow, packageScripts, type Script } from './package-scripts';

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
const SHELL = /^(sh|bash|dash|zsh)$/;

/** Follows a command through package scripts, make and shell scripts, by reading alone. */
export async function expandCommand(root: string, command: string): Promise<Expansion> {
  const expansion: Expansion = { stages: [], programs: new Set(), files: new Set() };
  let segmentsLeft = MOST_SEGMENTS;

  /** `callers` are the stages on the way here, so that a script which calls itself is followed once. */
  async function expand(script: Script, callers: string[]): Promise<void> {
    const plain = splitCommand(script.command);
    let { folder } = script;
    let operator: ShellSegment['operator'];
    for (const segment of plain ?? splitLoosely(script.command)) {
      if (segmentsLeft-- <= 0) return;
      const optional = script.optional === true || !plain || operator === '||';
      const stage = stageOf(segment, {
        folder,
        optional,
        direct: callers.length === 0 && plain !== undefined,
        piped: operator === '|',
      });
      operator = segment.operator;
      if (!stage) continue;
      for (const { text } of stage.words.slice(0, stage.words.length - stage.args.length))
        expansion.programs.add(programOf(text));
      if (stage.program === 'cd')
        folder = /[$`]/.test(stage.args[0] ?? '') ? '' : folderBelow(folder, stage.args[0] ?? '');
      const call = JSON.stringify([stage.folder, stage.program, stage.args]);
      const behind =
        callers.length < DEEPEST_SCRIPT && !callers.includes(call)
          ? await scriptsBehind(root, stage, expansion.files)
          : undefined;
      if (!behind) expansion.stages.push({ ...stage, scriptName: script.name });
      for (const next of behind ?? [])
        await expand({ ...next, optional: next.optional === true || optional }, [...callers, call]);
    }
  }

  await expand({ command, folder: '' }, []);
  return expansion;
}

function stageOf(
  { words, redirections }: ShellSegment,
  place: Pick<Stage, 'folder' | 'direct' | 'optional' | 'piped'>,
): Stage | undefined {
  const texts = words.map(({ text }) => text);
  const [program, ...args] = texts.slice(programIndex(texts));
  const endsWithWords = redirections.every(
    ({ target }) => target.start > (words.at(-1)?.start ?? 0),
  );
  return program === undefined
    ? undefined
    : { ...place, program: programOf(program), args, words, direct: place.direct && endsWithWords };
}

/** For a script with branches, loops or subshells: the simple commands in it, with no claim as to which of them run. */
function splitLoosely(script: string): ShellSegment[] {
  const pieces = script
    .replaceAll('\\\n', ' ')
    .split(/[\n;]/)
    .flatMap((line) => (splitCommand(line) ? [line] : line.split(/&&|\|\||[()]/)));
  return pieces.flatMap(
    (piece) =>
      splitCommand(piece.trim().replace(/^((if|then|else|elif|do|while|until|[{!]) +)+/, '')) ?? [],
  );
}

async function scriptsBehind(
  root: string,
  stage: Stage,
  files: Set<string>,
): Promise<Script[] | undefined> {
  const { program, args, folder, words } = stage;
  if (/^g?make$/.test(program)) {
    const made = await makeScripts(root, stage);
    if (made) files.add(made.file);
    return made?.scripts.length ? made.scripts : undefined;
  }
  if (program === 'concurrently')
    return args
      .filter((word) => /[ :]/.test(word))
      .map((word) => ({ command: word.replace(/^(npm|pnpm|yarn):/, '$1 run '), folder }));
  const inline = SHELL.test(program) ? args.findIndex((word) => /^-\w*c$/.test(word)) : -1;
  if (inline >= 0) return [{ command: args[inline + 1] ?? '', folder }];

  const written = SHELL.test(program)
    ? args.find((word) => !word.startsWith('-'))
    : words[words.length - args.length - 1]?.text;
  const path = posix.join(folder, written ?? '');
  // The wrappers of Maven and Gradle are runners, not scripts to look into.
  const mayBeScript =
    (SHELL.test(program) || written?.includes('/') === true) &&
    isInside(path) &&
    !/node_modules\/|(mvn|gradle)w$|venv\//.test(path);
  const text = mayBeScript ? await readText(root, path) : undefined;
  if (
    text === undefined ||
    !(SHELL.test(program) || /^#!.*\b(ba|da|z)?sh\b/.test(text.slice(0, 100)))
  )
    return packageScripts(root, stage);
  files.add(path);
  return text.length > LONGEST_SCRIPT ? undefined : [{ command: text, folder }];
}
