import type { VNode } from 'preact';
import { InlineMarkdown, Markdown } from './markdown';

/** Sets the model's account apart from what the harness says. */
export function ModelWords({ text }: { text: string }): VNode {
  return (
    <>
      <p class="caption">In the model’s words</p>
      <blockquote>
        <Markdown text={text} />
      </blockquote>
    </>
  );
}

export function ModelNotes({ title, notes }: { title: string; notes: string[] }): VNode | null {
  if (notes.length === 0) return null;
  return (
    <>
      <p class="caption">{title}</p>
      <ul class="points">
        {notes.map((note) => (
          <li>
            <InlineMarkdown text={note} />
          </li>
        ))}
      </ul>
    </>
  );
}
