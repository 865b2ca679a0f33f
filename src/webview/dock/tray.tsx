import type { VNode } from 'preact';
import type { AttachmentView } from '../../protocol';
import { request } from '../host';
import { Attachments } from '../kit/attachments';
import { Button, Icon, once } from '../kit/controls';

interface TrayProps {
  attachments: AttachmentView[];
  refusal: string | undefined;
  /** Gets the text that should go into the box, which may be none. */
  onDetach: (text: string) => void;
}

/** What is attached to the message in the box. */
export function Tray({ attachments, refusal, onDetach }: TrayProps): VNode {
  const detach = async (id: number, keepsText: boolean): Promise<void> => {
    const text = await request<'detach'>({ kind: 'detach', id });
    onDetach(keepsText ? text : '');
  };
  const toolsFor = ({ id, kind, label }: AttachmentView): VNode => (
    <>
      {kind === 'paste' && (
        <Button
          look="icon"
          icon="edit"
          label={`Put ${label} into the box as text`}
          onClick={once(() => {
            void detach(id, true);
          })}
        />
      )}
      <Button
        look="icon"
        icon="close"
        label={`Remove ${label}`}
        onClick={once(() => {
          void detach(id, false);
        })}
      />
    </>
  );
  return (
    <>
      <Attachments attachments={attachments} toolsFor={toolsFor} />
      {refusal && (
        <p class="refusal flagged" role="alert">
          <Icon name="error" tone="bad" />
          <span>{refusal}</span>
        </p>
      )}
    </>
  );
}
