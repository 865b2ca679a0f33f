import * as z from 'zod';
import { kindNameSchema } from '../core/domain/options';
import { answerSchema } from '../core/domain/prompts';
import { testRefSchema } from '../core/domain/tests';

/** Text that the panel shows only part of, and an editor can show whole. */
const textSourceSchema = z.discriminatedUnion('of', [
  z.object({ of: z.literal('card'), id: z.number() }),
  z.object({ of: z.literal('call'), id: z.string() }),
  z.object({ of: z.literal('evidence'), check: z.string(), index: z.number() }),
  z.object({ of: z.literal('turn'), number: z.number() }),
  z.object({ of: z.literal('opinion') }),
]);
export type TextSource = z.infer<typeof textSourceSchema>;

const plainActionSchema = z.enum([
  'stop',
  'resume',
  'verify',
  'verifyAfresh',
  'verifySince',
  'nameTestCommand',
  'requireProof',
  'review',
  'redo',
  'explain',
  'undoUnneeded',
  'measureStrength',
  'strengthen',
  'askOpinion',
  'addOpinionTests',
  'copyEvidence',
  'chooseModel',
  'getStarted',
]);
export type PlainAction = z.infer<typeof plainActionSchema>;

/** What a control of the page asks the host to do. */
export const commandSchema = z.discriminatedUnion('type', [
  z.object({ type: z.literal('do'), action: plainActionSchema }),
  z.object({ type: z.literal('answer'), card: z.number(), answer: answerSchema }),
  /** With no button, the error is only closed. */
  z.object({ type: z.literal('close-error'), error: z.number(), button: z.number().optional() }),
  /** With no `from`, the window follows the timeline's end. */
  z.object({ type: z.literal('move-window'), from: z.number().int().nonnegative().optional() }),
  z.object({ type: z.literal('waive'), finding: z.string() }),
  z.object({ type: z.literal('unwaive'), finding: z.string() }),
  z.object({ type: z.literal('settle'), outcome: z.enum(['done', 'failed']) }),
  z.object({ type: z.literal('set-kind'), kind: kindNameSchema }),
  z.object({ type: z.literal('go-back'), turn: z.number() }),
  z.object({ type: z.literal('fix-test'), test: testRefSchema }),
  z.object({ type: z.literal('open-file'), path: z.string(), line: z.number().optional() }),
  z.object({ type: z.literal('open-diff'), path: z.string() }),
  z.object({ type: z.literal('open-text'), source: textSourceSchema }),
  z.object({ type: z.enum(['keep', 'undo']), paths: z.array(z.string()).optional() }),
]);
export type Command = z.infer<typeof commandSchema>;
