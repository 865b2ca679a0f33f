import type { VNode } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';

/** Control characters and those that reorder or hide text, except tabs and line ends. */
const UNSEEN = /(?![\t\n]|\r\n|\r$)[\p{Cc}\p{Bidi_Control}\u200B\u2028\u2029\u2060\uFEFF]/gu;

/** Spells out characters that could disguise what the user approves. */
export function revealed(text: string): string {
  return text.replace(UNSEEN, (character) => {
    const code = character.charCodeAt(0).toString(16).toUpperCase();
    return `‹U+${code.padStart(4, '0')}›`;
  });
}

const NAME_IN_BACKTICKS = /`([^`\n]+)`/;

/** A sentence of the harness or the user, in which backticks mark names, and nothing is markup. */
export function Sentence({ text }: { text: string }): VNode {
  // Splitting at a group puts the names in the odd places.
  const pieces = text.split(NAME_IN_BACKTICKS);
  return <>{pieces.map((piece, index) => (index % 2 ? <code>{piece}</code> : piece))}</>;
}

interface VerbatimProps {
  text: string;
  label: string;
  follow?: boolean;
}

/** Output, shown as it is. With `follow`, it keeps to its end until the user scrolls back. */
export function Verbatim({ text, label, follow = false }: VerbatimProps): VNode {
  const box = useRef<HTMLPreElement>(null);
  // Noted as the user scrolls, since measuring it while drawing would force a layout.
  const wasAtEnd = useRef(true);
  const onScroll = (): void => {
    if (follow && box.current) wasAtEnd.current = isAtEnd(box.current);
  };
  useLayoutEffect(() => {
    if (follow && wasAtEnd.current) box.current?.scrollTo({ top: box.current.scrollHeight });
  }, [text]);
  return (
    <pre
      ref={box}
      class="verbatim"
      role="group"
      aria-label={label}
      tabIndex={0}
      onScroll={onScroll}
    >
      {text}
    </pre>
  );
}

export function isAtEnd({ scrollHeight, scrollTop, clientHeight }: Element): boolean {
  return scrollHeight - scrollTop - clientHeight < 24;
}

export function Points({ title, points }: { title: string; points: string[] }): VNode | null {
  if (points.length === 0) return null;
  return (
    <>
      <p class="caption">{title}</p>
      <Bullets points={points} />
    </>
  );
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
