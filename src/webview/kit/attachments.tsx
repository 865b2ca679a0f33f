import type { ComponentChildren, VNode } from 'preact';
import type { AttachmentView } from '../../protocol';
import { Fold, Icon } from './controls';
import { Fetched } from './fetched';
import { Verbatim } from './text';

export const ATTACHMENT_ICONS: Record<AttachmentView['kind'], string> = {
  file: 'file',
  selection: 'selection',
  symbol: 'symbol-method',
  problems: 'warning',
  paste: 'output',
  image: 'file-media',
};

interface AttachmentsProps {
  attachments?: AttachmentView[];
  toolsFor?: (attachment: AttachmentView) => ComponentChildren;
}

/** A row for each, which opens what it holds. */
export function Attachments({ attachments = [], toolsFor }: AttachmentsProps): VNode | null {
  if (attachments.length === 0) return null;
  return (
    <ul class="attachments" aria-label="Attachments">
      {attachments.map((attachment) => (
        <li key={attachment.id}>
          <Fold summary={<Summary {...attachment} />} tools={toolsFor?.(attachment)}>
            <Contents {...attachment} />
          </Fold>
        </li>
      ))}
    </ul>
  );
}

function Summary({ kind, label, size }: AttachmentView): VNode {
  return (
    <>
      <Icon name={ATTACHMENT_ICONS[kind]} />
      <span class="grow" title={label}>
        {label}
      </span>{' '}
      <span class="status muted">{size}</span>
    </>
  );
}

function Contents({ id, label }: AttachmentView): VNode {
  return (
    <Fetched<'attachment'> request={{ kind: 'attachment', id }}>
      {(contents) =>
        'url' in contents ? (
          <img src={contents.url} alt={label} />
        ) : (
          <Verbatim text={contents.text} label={label} />
        )
      }
    </Fetched>
  );
}
