import * as z from 'zod';
import type { Answer, Prompt } from '../domain/prompts';
import type { RunState } from '../domain/state';
import { listed } from '../util/wording';
import { changedFiles } from '../state';
import { askUser } from './ask';
import { defineTool } from './tool';

export const askUserTool = defineTool({
  name: 'ask_user',
  description:
    'Ask the user one specific question that the project cannot answer, with the options that you see.',
  input: z.object({
    question: z.string().trim().min(1),
    options: z.array(z.string()).max(10).default([]),
  }),
  effect: 'external',
  timing: 'ordered',
  async run({ question, options }, context) {
    const { run, signal } = context;
    const choices = options.map((label, index) => ({ id: String(index + 1), label }));
    const prompt: Prompt = {
      kind: 'question',
      title: question,
      detail: progressOf(run.log.state),
      choices,
      textHint: 'Your answer',
    };
    const answer = await askUser(run, prompt, signal);
    if (answer) return { output: `The user answers: ${wordsOf(answer, prompt)}` };

    const numbered = choices.map(({ id, label }) => `${id}. ${label}`);
    context.stop({
      reason: 'needs-user',
      detail: 'The model has a question for you.',
      modelSummary: [question, ...numbered].join('\n'),
    });
    return { output: 'The run pauses here. If the user answers, that comes as a message.' };
  },
});

function wordsOf(answer: Answer, { choices }: Prompt): string {
  if ('text' in answer) return answer.text;
  return choices.find(({ id }) => id === answer.choice)?.label ?? 'no answer';
}

function progressOf(state: RunState): string {
  const files = changedFiles(state);
  const changed =
    files.length > 0 ? `Changed so far: ${listed(files)}.` : 'No file has changed so far.';
  const confirmed = state.notes?.confirmed ?? [];
  if (confirmed.length === 0) return changed;
  return `${changed} The model's notes: ${confirmed.join('; ')}`;
}
