import * as z from 'zod';
import { kindNameSchema } from '../core/domain/options';
import { answerSchema } from '../core/domain/prompts';
import { testRefSchema } from '../core/domain/tests';
import { liveSchema } from './live';
import { requestSchema } from './requests';
import { entrySchema, partsSchema } from './views';

/** Text that the panel shows only part of, and an editor can show whole. */
const textSourceSchema = z.discriminatedUnion('of', [
  z.object({ of: z.literal('card'), id: z.number() }),
  z.object({ of: z.literal('call'), id: z.string() }),
  z.object({ of: z.literal('evidence'), check: z.string(), index: z.number() }),
  z.object({ of: z.literal('turn'), number: z.number() }),
]);
export type TextSource = z.infer<typeof textSourceSchema>;

const plainActionSchema = z.enum([
  'stop',
  'resume',
  'verify',
  'verifyAfresh',
  'redo',
  'explain',
  'undoUnneeded',
  'copyEvidence',
  'chooseModel',
  'getStarted',
]);
export type PlainAction = z.infer<typeof plainActionSchema>;

/** From the page to the host. */
export const intentSchema = z.discriminatedUnion('type', [
  z.object({ type: z.literal('ready') }),
  z.object({ type: z.literal('request'), id: z.number(), request: requestSchema }),
  z.object({ type: z.literal('do'), action: plainActionSchema }),
  z.object({ type: z.literal('answer'), card: z.number(), answer: answerSchema }),
  /** With no button, the error is only closed. */
  z.object({ type: z.literal('close-error'), error: z.number(), button: z.number().optional() }),
  /** With no `from`, the window follows the timeline's end. */
  z.object({ type: z.literal('move-window'), from: z.number().int().nonnegative().optional() }),
  z.object({ type: z.literal('waive'), finding: z.string() }),
  z.object({ type: z.literal('set-kind'), kind: kindNameSchema }),
  z.object({ type: z.literal('fix-test'), test: testRefSchema }),
  z.object({ type: z.literal('open-file'), path: z.string(), line: z.number().optional() }),
  z.object({ type: z.literal('open-diff'), path: z.string() }),
  z.object({ type: z.literal('open-text'), source: textSourceSchema }),
  z.object({ type: z.enum(['keep', 'undo']), paths: z.array(z.string()).optional() }),
]);
export type Intent = z.infer<typeof intentSchema>;

const pageSchema = z.enum(['run', 'history', 'new-task']);
export type PageName = z.infer<typeof pageSchema>;

const updateSchema = z.object({
  type: z.literal('update'),
  parts: partsSchema.partial(),
  /** Those entries in the window that are new or have changed. */
  entries: z.array(z.object({ index: z.number(), entry: entrySchema })),
  live: liveSchema.optional(),
});
export type Update = z.infer<typeof updateSchema>;

/** From the host to the page. */
export const hostMessageSchema = z.discriminatedUnion('type', [
  updateSchema,
  z.object({ type: z.literal('reply'), id: z.number(), value: z.unknown() }),
  z.object({ type: z.literal('failure'), id: z.number(), message: z.string() }),
  z.object({ type: z.literal('navigate'), page: pageSchema }),
  /** The user asked for the panel, so the focus goes to what awaits them. */
  z.object({ type: z.literal('focus') }),
]);
export type HostMessage = z.infer<typeof hostMessageSchema>;
