import type { VNode } from 'preact';
import type { AttachmentView } from '../../protocol';
import { Attachments } from '../kit/attachments';
import { Sentence } from '../kit/text';

interface BubbleProps {
  text: string;
  attachments?: AttachmentView[];
}

/** What the user said. */
export function Bubble({ text, attachments }: BubbleProps): VNode {
  return (
    <div class="bubble">
      <p class="plain">
        <Sentence text={text} />
      </p>
      <Attachments attachments={attachments} />
    </div>
  );
}
