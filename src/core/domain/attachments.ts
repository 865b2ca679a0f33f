// What the user adds to a message. It is data for the model, and no part of the task's words.
import * as z from 'zod';
import { LIMITS } from './limits';

/** Claude's rate. Other services count an image in other ways, and mostly lower. */
const PIXELS_PER_TOKEN = 750;

export const textAttachmentSchema = z.object({
  kind: z.enum(['file', 'selection', 'symbol', 'problems', 'paste']),
  /** Names it for the user and for the model, as in `src/cart.js:3-9`. */
  label: z.string(),
  text: z.string(),
});
export type TextAttachment = z.infer<typeof textAttachmentSchema>;

const imageSchema = z.object({
  kind: z.literal('image'),
  label: z.string(),
  mediaType: z.enum(['image/png', 'image/jpeg']),
  width: z.int().positive(),
  height: z.int().positive(),
});

/** As a host hands it over. `data` is base64. */
export const newImageSchema = imageSchema.extend({ data: z.string() });
export type NewImage = z.infer<typeof newImageSchema>;
export type NewAttachment = TextAttachment | NewImage;

export const imageHashSchema = z.string().regex(/^[0-9a-f]{64}$/);

/** As the journal has it. Its bytes are in the run's folder. */
const storedImageSchema = imageSchema.extend({ hash: imageHashSchema });
export type StoredImage = z.infer<typeof storedImageSchema>;

export const attachmentSchema = z.union([textAttachmentSchema, storedImageSchema]);
export type Attachment = z.infer<typeof attachmentSchema>;

export function imagesAmong(attachments: readonly Attachment[] = []): StoredImage[] {
  return attachments.filter((attachment) => attachment.kind === 'image');
}

export function dataUrlOf({ mediaType, data }: Pick<NewImage, 'mediaType' | 'data'>): string {
  return `data:${mediaType};base64,${data}`;
}

export function tokensOfImage({ width, height }: Pick<NewImage, 'width' | 'height'>): number {
  return Math.ceil((width * height) / PIXELS_PER_TOKEN);
}

/** Why one message cannot have all of these, if it cannot. */
export function objectToCount(attachments: readonly { kind: string }[]): string | undefined {
  if (attachments.length > LIMITS.attachments) {
    return `A message can have at most ${LIMITS.attachments} attachments.`;
  }
  const images = attachments.filter(({ kind }) => kind === 'image');
  if (images.length > LIMITS.images) return `A message can have at most ${LIMITS.images} images.`;
  return undefined;
}

export function isWithinImageBytes(base64: string): boolean {
  return base64.length <= Math.ceil(LIMITS.imageBytes / 3) * 4;
}
