import { quoteArgument } from '../../process';
import type { Stage } from './stages';

interface ArgumentChange {
  stage: Stage;
  args: string[];
}

/**
 * The command with new arguments for some of its own stages. An argument that stays keeps its
 * spelling, so globs still expand.
 */
export function rewriteCommand(command: string, changes: ArgumentChange[]): string {
  const startOf = ({ stage }: ArgumentChange): number => stage.words[0]?.start ?? 0;
  // Working from the end keeps the positions of the earlier stages true.
  const lastFirst = changes.toSorted((a, b) => startOf(b) - startOf(a));
  return lastFirst.reduce(replaceArguments, command);
}

function replaceArguments(command: string, { stage, args }: ArgumentChange): string {
  const [program, ...oldWords] = stage.words.slice(-stage.args.length - 1);
  if (!program) return command;
  const spelled = args.map((argument) => {
    const word = oldWords.find(({ text }) => text === argument);
    return word ? command.slice(word.start, word.end) : quoteArgument(argument);
  });
  const lastWord = oldWords.at(-1) ?? program;
  return [command.slice(0, program.end), ...spelled].join(' ') + command.slice(lastWord.end);
}
