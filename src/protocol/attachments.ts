// What the box can attach to a message, and how an attachment is drawn.
import * as z from 'zod';
import { newImageSchema, textAttachmentSchema } from '../core/domain/attachments';

// The page refuses a paste that is past a limit before it would cross to the host.
export { isWithinImageBytes, type NewImage } from '../core/domain/attachments';
export { LIMITS } from '../core/domain/limits';

/** `root` is the folder of the workspace, and `path` is relative to it. */
const inFolder = { root: z.string(), path: z.string() };

/** Something in the editor, which the host reads once it is chosen. */
export const referenceSchema = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('file'), ...inFolder }),
  z.object({ kind: z.literal('symbol'), ...inFolder, name: z.string(), line: z.int() }),
  z.object({ kind: z.literal('selection') }),
  z.object({ kind: z.literal('problems'), root: z.string() }),
]);
export type Reference = z.infer<typeof referenceSchema>;

export const pastedSchema = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('paste'), text: z.string() }),
  newImageSchema.omit({ label: true }),
]);
export type Pasted = z.infer<typeof pastedSchema>;

/** A row of the list that `@` opens. */
export const suggestionSchema = z.object({
  reference: referenceSchema,
  name: z.string(),
  detail: z.string(),
  /** What follows the `@` once it is chosen. */
  mention: z.string(),
});
export type Suggestion = z.infer<typeof suggestionSchema>;

export const attachmentViewSchema = z.object({
  id: z.number(),
  kind: textAttachmentSchema.shape.kind.or(newImageSchema.shape.kind),
  label: z.string(),
  /** As in "12 lines". */
  size: z.string(),
});
export type AttachmentView = z.infer<typeof attachmentViewSchema>;
