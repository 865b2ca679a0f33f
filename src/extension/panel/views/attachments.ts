import { type Attachment, dataUrlOf, type NewAttachment } from '../../../core/domain/attachments';
import { LIMITS } from '../../../core/domain/limits';
import type { Session } from '../../../core/domain/session';
import { counted, printableName } from '../../../core/util/wording';
import type { AttachmentView, Reply } from '../../../protocol';
import { clip } from './bounds';

type AnyAttachment = Attachment | NewAttachment;

/** An attachment never changes, and its view is wanted for every frame. */
const views = new WeakMap<AnyAttachment, AttachmentView>();
let lastId = 0;

export function attachmentView(attachment: AnyAttachment): AttachmentView {
  const view = views.get(attachment) ?? {
    id: ++lastId,
    kind: attachment.kind,
    label: printableName(attachment.label),
    size: sizeOf(attachment),
  };
  views.set(attachment, view);
  return view;
}

function sizeOf(attachment: AnyAttachment): string {
  if (attachment.kind === 'image') return `${attachment.width} × ${attachment.height}`;
  const { kind, text } = attachment;
  if (text.length > LIMITS.attachedCharacters) return 'start and end';
  if (text === '') return 'empty';
  return counted(text.trimEnd().split('\n').length, kind === 'problems' ? 'problem' : 'line');
}

export function sentAttachments({ state }: Session): Attachment[] {
  const later = state.timeline.flatMap(
    (entry) => (entry.kind === 'message' && entry.attachments) || [],
  );
  return [...(state.main.taskAttachments ?? []), ...later];
}

export async function attachmentDetail(
  attachment: AnyAttachment,
  session: Session | undefined,
): Promise<Reply<'attachment'>> {
  if (attachment.kind !== 'image') {
    return { text: clip(attachment.text, LIMITS.attachedCharacters) };
  }
  const data = 'data' in attachment ? attachment.data : await session?.image(attachment.hash);
  if (data === undefined) throw new Error('The image is no longer stored.');
  return { url: dataUrlOf({ mediaType: attachment.mediaType, data }) };
}
