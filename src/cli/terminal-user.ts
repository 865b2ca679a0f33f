import { createInterface } from 'node:readline';
import type { UserPort } from '../core/domain/ports';
import type { Answer, Prompt } from '../core/domain/prompts';
import { indented, printLines, stderrStyle as style } from './terminal';

/** Asks on standard error, and reads standard input only from the first question on. */
export function terminalUser(beforeAsking: () => void): UserPort {
  let lines: AsyncIterator<string, undefined> | undefined;
  const readLine = async (signal: AbortSignal): Promise<string | undefined> => {
    lines ??= createInterface({ input: process.stdin, terminal: false })[Symbol.asyncIterator]();
    const aborted = new Promise<never>((_, reject) =>
      signal.addEventListener('abort', () => reject(signal.reason as Error), { once: true }),
    );
    return (await Promise.race([lines.next(), aborted])).value;
  };
  return {
    async ask(prompt, signal) {
      beforeAsking();
      printLines(promptText(prompt), process.stderr);
      for (;;) {
        process.stderr.write('> ');
        const line = await readLine(signal);
        if (line === undefined) return undefined;
        const answer = answerTo(prompt, line);
        if (answer) return answer;
      }
    },
  };
}

function answerTo({ choices, textHint }: Prompt, line: string): Answer | undefined {
  const typed = line.trim();
  const short = /^y(es)?$/i.test(typed)
    ? ['allow', 'accept']
    : /^no?$/i.test(typed)
      ? ['deny', 'reject']
      : [];
  const chosen = choices.find(
    ({ id, label }, index) =>
      typed === String(index + 1) ||
      typed.toLowerCase() === label.toLowerCase() ||
      short.includes(id),
  );
  if (chosen) return { choice: chosen.id };
  return typed !== '' && textHint !== undefined ? { text: typed } : undefined;
}

function promptText({ title, detail, command, patches = [], choices, textHint }: Prompt): string[] {
  const paint = (line: string): string =>
    line.startsWith('+') ? style.green(line) : line.startsWith('-') ? style.red(line) : line;
  return [
    '',
    style.bold(title),
    detail,
    ...(command === undefined ? [] : [indented(command, '  $ ')]),
    ...patches.flatMap(({ patch }) =>
      patch
        .trimEnd()
        .split(/\r?\n/)
        .map((line) => `  ${paint(line)}`),
    ),
    ...choices.map(({ label }, index) => `${index + 1}. ${label}`),
    ...(textHint === undefined
      ? []
      : [style.dim(`${choices.length > 0 ? 'Or type' : 'Type'}: ${textHint}`)]),
  ];
}
