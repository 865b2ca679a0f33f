import { quoteArgument } from '../../process';
import type { Stage } from './stages';

/** The command with new arguments for some of its own stages. An argument that stays keeps its spelling, so globs still expand. */
export function rewriteCommand(
  command: string,
  changes: { stage: Stage; args: string[] }[],
): string {
  const lastFirst = changes.toSorted(
    (a, b) => (b.stage.words[0]?.start ?? 0) - (a.stage.words[0]?.start ?? 0),
  );
  return lastFirst.reduce((text, { stage, args }) => {
    const [program, ...old] = stage.words.slice(-stage.args.length - 1);
    if (!program) return text;
    const spell = (argument: string): string => {
      const word = old.find((candidate) => candidate.text === argument);
      return ` ${word ? command.slice(word.start, word.end) : quoteArgument(argument)}`;
    };
    return (
      text.slice(0, program.end) +
      args.map(spell).join('') +
      text.slice((old.at(-1) ?? program).end)
    );
  }, command);
}
