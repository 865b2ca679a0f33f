import { createHash } from 'node:crypto';
import {
  type Attachment,
  isWithinImageBytes,
  type NewAttachment,
  type NewImage,
  objectToCount,
} from '../domain/attachments';
import { UsageError } from '../domain/errors';
import { LIMITS } from '../domain/limits';
import type { Host } from '../domain/ports';
import { secretsOf } from '../evidence';
import type { Store } from '../journal';
import { redact } from '../policy';
import { headAndTail, quoted } from '../util/wording';

/** How a file of each type begins, in hexadecimal. */
const SIGNATURES: Record<NewImage['mediaType'], string> = {
  'image/png': '89504e470d0a1a0a',
  'image/jpeg': 'ffd8ff',
};

export function refuseFaultyAttachments(attachments: readonly NewAttachment[]): void {
  const objection = objectToCount(attachments);
  if (objection) throw new UsageError(objection);
  for (const attachment of attachments) {
    const fault = attachment.kind === 'image' && faultIn(attachment);
    if (fault) throw new UsageError(`${quoted(attachment.label)} ${fault}.`);
  }
}

function faultIn({ data, mediaType, width, height }: NewImage): string | undefined {
  if (!isWithinImageBytes(data)) return `is larger than ${LIMITS.imageBytes / 2 ** 20} MiB`;
  if (Math.max(width, height) > LIMITS.imageSide) {
    return `has more than ${LIMITS.imageSide} pixels on a side`;
  }
  const bytes = Buffer.from(data, 'base64');
  const isBase64 = bytes.toString('base64') === data;
  const isOfItsType = bytes.toString('hex', 0, 8).startsWith(SIGNATURES[mediaType]);
  return isBase64 && isOfItsType ? undefined : `is not an image of the type ${mediaType}`;
}

/** Gives them as the journal takes them: texts cut to size, and images stored beside it. */
export function storeAttachments(
  { host, store }: { host: Host; store: Store },
  runId: string,
  attachments: readonly NewAttachment[],
): Promise<Attachment[]> {
  const stored = attachments.map(async (attachment): Promise<Attachment> => {
    if (attachment.kind !== 'image') {
      const { kind, label, text } = attachment;
      // Blanked first, since the half of a key that a cut leaves would not be recognised.
      const blanked = redact(text, secretsOf(host));
      return { kind, label, text: headAndTail(blanked, LIMITS.attachedCharacters) };
    }
    const { data, ...image } = attachment;
    const hash = createHash('sha256').update(data).digest('hex');
    await store.keepImage(runId, hash, data);
    return { ...image, hash };
  });
  return Promise.all(stored);
}
