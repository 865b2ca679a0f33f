// The page's requests about attachments.
import type { Reply, RequestOf } from '../../protocol';
import type { Tray } from '../attachments/tray';
import type { PanelActions } from './actions';
import type { Presenter } from './presenter';
import { attachmentDetail, attachmentView, sentAttachments } from './views/attachments';

export async function attach(
  tray: Tray,
  actions: PanelActions,
  { source }: RequestOf<'attach'>,
): Promise<null> {
  if (source.kind === 'paste' || source.kind === 'image') tray.paste(source);
  else tray.add(await actions.readReference(source));
  return null;
}

/** Gives back the text of a paste. */
export function detach(tray: Tray, id: number): Reply<'detach'> {
  const items = tray.items.filter(({ attachment }) => attachmentView(attachment).id === id);
  tray.remove(items);
  const attachment = items[0]?.attachment;
  return attachment?.kind === 'paste' ? attachment.text : '';
}

export function showAttachment(
  { tray, session }: Presenter,
  id: number,
): Promise<Reply<'attachment'>> {
  const unsent = tray.items.map(({ attachment }) => attachment);
  const all = [...unsent, ...(session ? sentAttachments(session) : [])];
  const attachment = all.find((candidate) => attachmentView(candidate).id === id);
  if (!attachment) throw new Error('That is no longer attached.');
  return attachmentDetail(attachment, session);
}
