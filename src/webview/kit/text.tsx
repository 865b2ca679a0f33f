import type { VNode } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';

/** Control characters and those that reorder or hide text, except tabs and line ends. */
const UNSEEN = /(?![\t\n]|\r\n|\r$)[\p{Cc}\p{Bidi_Control}\u200B\u2028\u2029\u2060\uFEFF]/gu;

/** What the user approves must read as it will run, so a character that could disguise it is spelled out. */
export function revealed(text: string): string {
  return text.replace(
    UNSEEN,
    (character) => `‹U+${character.charCodeAt(0).toString(16).toUpperCase().padStart(4, '0')}›`,
  );
}

/** A sentence of the harness or the user, in which backticks mark names. Nothing else is markup. */
export function Sentence({ text }: { text: string }): VNode {
  return (
    <>
      {text.split(/`([^`\n]+)`/).map((piece, index) => (index % 2 ? <code>{piece}</code> : piece))}
    </>
  );
}

/** Output, shown as it is. With `follow`, it keeps to its end until the user scrolls back. */
export function Verbatim({
  text,
  label,
  follow = false,
}: {
  text: string;
  label: string;
  follow?: boolean;
}): VNode {
  const box = useRef<HTMLPreElement>(null);
  const wasAtEnd = !box.current || (follow && isAtEnd(box.current));
  useLayoutEffect(() => {
    if (follow && wasAtEnd) box.current?.scrollTo({ top: box.current.scrollHeight });
  }, [text]);
  return (
    <pre ref={box} class="verbatim" role="group" aria-label={label} tabIndex={0}>
      {text}
    </pre>
  );
}

export function isAtEnd({ scrollHeight, scrollTop, clientHeight }: Element): boolean {
  return scrollHeight - scrollTop - clientHeight < 24;
}

export function Points({ title, points }: { title: string; points: string[] }): VNode | null {
  return points.length ? (
    <>
      <p class="caption">{title}</p>
      <Bullets points={points} />
    </>
  ) : null;
}

export function Bullets({ points }: { points: string[] }): VNode {
  return (
    <ul class="points">
      {points.map((point) => (
        <li>
          <Sentence text={point} />
        </li>
      ))}
    </ul>
  );
}
