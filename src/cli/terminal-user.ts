import type { UserPort } from '../core/domain/ports';
import type { Answer, Prompt } from '../core/domain/prompts';
import { type AnswerLines, pipedLines, typedLines } from './answer-lines';
import type { Keyboard } from './keyboard';
import { colouredPatch } from './patch-text';
import type { Reporter } from './reporter';
import { indented, printLines, stderrStyle as style } from './terminal';

const TYPED_TOO_EARLY = 'What you typed before this question is ignored.';

/** Asks on standard error. */
export function terminalUser(reporter?: Reporter, keyboard?: Keyboard): UserPort {
  return {
    async ask(prompt, signal) {
      await reporter?.pause?.();
      if (!keyboard) return putQuestion(prompt, signal);
      return keyboard.lend(signal, () => putQuestion(prompt, signal));
    },
  };
}

async function putQuestion(prompt: Prompt, signal: AbortSignal): Promise<Answer | undefined> {
  const lines = process.stdin.isTTY ? await typedLines(signal) : pipedLines();
  try {
    printLines(promptText(prompt), process.stderr);
    if (lines.droppedKeys) printLines([style.dim(TYPED_TOO_EARLY)], process.stderr);
    return await readAnswer(prompt, lines, signal);
  } finally {
    lines.close();
  }
}

async function readAnswer(
  prompt: Prompt,
  lines: AnswerLines,
  signal: AbortSignal,
): Promise<Answer | undefined> {
  for (;;) {
    signal.throwIfAborted();
    process.stderr.write('> ');
    const line = await Promise.race([lines.next(), rejectionOnAbort(signal)]);
    if (line === undefined) return undefined;
    const answer = answerTo(prompt, line.trim());
    if (answer) return answer;
  }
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

function promptText(prompt: Prompt): string[] {
  const { title, detail, modelSays, command, patches = [], choices, textHint } = prompt;
  const lines = ['', style.bold(title)];
  if (detail) lines.push(detail);
  if (modelSays) lines.push(`The model says: ${modelSays}`);
  if (command !== undefined) lines.push(...indented(command, '  $ '));
  const patchLines = patches.flatMap(({ patch }) => colouredPatch(patch, style));
  for (const line of patchLines) lines.push(`  ${line}`);
  lines.push(...choices.map(({ label }, index) => `${index + 1}. ${label}`));
  if (textHint !== undefined) {
    const lead = choices.length > 0 ? 'Or type' : 'Type';
    lines.push(style.dim(`${lead}: ${textHint}`));
  }
  return lines;
}
