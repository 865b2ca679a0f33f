// A name such as `run-tests.ts` may be that of the script which runs the tests, or of a part of the
// product. It is the script only if the project's commands reach it.
import { posix } from 'node:path';
import { expandCommand, harnessWordOf, roleByName } from '../project';
import { literalPattern } from '../util/patterns';
import type { Workspace } from '../workspace';
import { filesThatMention } from './mentions';

export interface Harness {
  /** The test command and the extra checks. */
  commands: string[];
  /** The files that the test command is known to depend on. */
  files: ReadonlySet<string>;
}

/** Whether a file is named like harness, and a command or another file of the harness names it. */
export async function isReachedByName(
  workspace: Workspace,
  path: string,
  harness: Harness,
): Promise<boolean> {
  const word = harnessWordOf(path);
  if (word === undefined) return false;
  if (harness.files.has(path)) return true;
  for (const command of harness.commands) {
    const { stages, programs, files } = await expandCommand(workspace.root, command);
    const words = [...programs, ...stages.flatMap(({ args }) => args)];
    if (files.has(path) || words.some((each) => namesFile(each, word))) return true;
  }
  const isHarness = (file: string): boolean =>
    harness.files.has(file) || ['configuration', 'maybe-harness'].includes(roleByName(file));
  const mentions = await filesThatMention(workspace, asFileName(word));
  // Where the search cannot tell, the name decides.
  return mentions?.some((file) => file !== path && isHarness(file)) ?? true;
}

/** The ending may differ, as it does once the script is compiled. */
function namesFile(argument: string, word: string): boolean {
  const { base, name } = posix.parse(argument);
  return base === word || name === word;
}

/** A pattern for the word by itself or with one ending, so that `word.test.js` is no match. */
function asFileName(word: string): string {
  return `(^|[^A-Za-z_-])${literalPattern(word)}(\\.[a-z]+)?([^A-Za-z._-]|$)`;
}
