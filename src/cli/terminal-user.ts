import { createInterface } from 'node:readline';
import type { UserPort } from '../core/domain/ports';
import type { Answer, Prompt } from '../core/domain/prompts';
import { indented, printLines, stderrStyle as style } from './terminal';

/** Asks on standard error, and reads standard input only from the first question on. */
export function terminalUser(beforeAsking: () => void): UserPort {
  let lines: AsyncIterator<string, undefined> | undefined;
  const readLine = async (signal: AbortSignal): Promise<string | undefined> => {
    lines ??= createInterface({ input: process.stdin, terminal: false })[Symbol.asyncIterator]();
    const next = await Promise.race([lines.next(), rejectionOnAbort(signal)]);
    return next.value;
  };
  return {
    async ask(prompt, signal) {
      beforeAsking();
      printLines(promptText(prompt), process.stderr);
      for (;;) {
        process.stderr.write('> ');
        const line = await readLine(signal);
        if (line === undefined) return undefined;
        const answer = answerTo(prompt, line.trim());
        if (answer) return answer;
      }
    },
  };
}

function rejectionOnAbort(signal: AbortSignal): Promise<never> {
  return new Promise((_, reject) => {
    signal.addEventListener('abort', () => reject(signal.reason as Error), { once: true });
  });
}

/** A choice is picked by its number, by its label, or by yes or no. */
function answerTo({ choices, textHint }: Prompt, typed: string): Answer | undefined {
  const word = typed.toLowerCase();
  const chosen = choices.find(
    ({ id, label }, index) =>
      word === String(index + 1) || word === label.toLowerCase() || idsMeantBy(word).includes(id),
  );
  if (chosen) return { choice: chosen.id };
  const takesText = textHint !== undefined;
  return takesText && typed !== '' ? { text: typed } : undefined;
}

function idsMeantBy(word: string): string[] {
  if (word === 'y' || word === 'yes') return ['allow', 'accept'];
  if (word === 'n' || word === 'no') return ['deny', 'reject'];
  return [];
}

function promptText({ title, detail, command, patches = [], choices, textHint }: Prompt): string[] {
  const lines = ['', style.bold(title), detail];
  if (command !== undefined) lines.push(indented(command, '  $ '));
  for (const { patch } of patches) lines.push(patchText(patch));
  lines.push(...choices.map(({ label }, index) => `${index + 1}. ${label}`));
  if (textHint !== undefined) {
    const lead = choices.length > 0 ? 'Or type' : 'Type';
    lines.push(style.dim(`${lead}: ${textHint}`));
  }
  return lines;
}

function patchText(patch: string): string {
  const lines = patch.trimEnd().split(/\r?\n/);
  return lines.map((line) => `  ${colouredPatchLine(line)}`).join('\n');
}

function colouredPatchLine(line: string): string {
  if (line.startsWith('+')) return style.green(line);
  if (line.startsWith('-')) return style.red(line);
  return line;
}
