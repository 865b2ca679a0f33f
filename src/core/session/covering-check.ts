import { posix } from 'node:path';
import type { RunOptions } from '../domain/options';
import { expandCommand } from '../project';
import { findTestCommand } from '../runners';

const TYPESCRIPT = ['tsc', 'tsgo', 'vue-tsc', 'svelte-check'];
/** The words that start a tool, where they are not the name under which an editor shows it. */
const WORDS_OF_TOOLS = new Map([
  ['ts', TYPESCRIPT],
  ['typescript', TYPESCRIPT],
  ['pylance', ['pyright', 'basedpyright']],
  ['eslint', ['eslint', 'xo', 'standard']],
  ['rustc', ['check', 'clippy']],
  ['go vet', ['vet', 'golangci-lint']],
]);

/** Whether an extra check, or a stage of the test command, runs the tool that reports a problem. */
export async function isCoveredByCheck(
  root: string,
  options: Partial<RunOptions>,
  tool: string,
): Promise<boolean> {
  const name = tool.toLowerCase();
  const wanted = WORDS_OF_TOOLS.get(name) ?? [name];
  const testCommand = options.testCommand ?? (await findTestCommand(root))?.command;
  const commands = [...(options.extraChecks ?? []), ...(testCommand ? [testCommand] : [])];
  for (const command of commands) {
    const { stages } = await expandCommand(root, command);
    const words = stages.flatMap(({ words }) => words.map(({ text }) => posix.basename(text)));
    const isOfOtherLanguage = name === 'rustc' && !words.includes('cargo');
    if (!isOfOtherLanguage && wanted.some((word) => words.includes(word))) return true;
  }
  return false;
}
