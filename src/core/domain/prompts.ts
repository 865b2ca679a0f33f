import * as z from 'zod';
import { filePatchSchema } from './files';

/**
 * A question to the user, with a button for each choice. It is plain text, but for the model's own
 * words: those and the title and choices of a `question` are Markdown.
 */
export const promptSchema = z.object({
  kind: z.enum([
    'approval',
    'question',
    'waiver',
    'settle',
    'test-command',
    'save',
    'confidence',
    'change-kind',
  ]),
  title: z.string(),
  detail: z.string(),
  /** The model's own words on the matter, in Markdown. */
  modelSays: z.string().optional(),
  /** The exact command, or the exact changes, that the answer is about. */
  command: z.string().optional(),
  patches: z.array(filePatchSchema).optional(),
  choices: z.array(z.object({ id: z.string(), label: z.string() })),
  /** Present where the user may type an answer instead; it says what to type. */
  textHint: z.string().optional(),
  /** What a host that has a field for the answer starts it with. */
  textDraft: z.string().optional(),
});
export type Prompt = z.infer<typeof promptSchema>;

export const answerSchema = z.union([
  z.object({ choice: z.string() }),
  z.object({ text: z.string() }),
]);
export type Answer = z.infer<typeof answerSchema>;

/** The id of the button that the user chose, if they chose one. */
export function choiceOf(answer: Answer | undefined): string | undefined {
  return answer && 'choice' in answer ? answer.choice : undefined;
}

/** What the user typed, if they typed. */
export function typedText(answer: Answer | undefined): string | undefined {
  return answer && 'text' in answer ? answer.text : undefined;
}
