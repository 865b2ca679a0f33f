import type { ComponentChildren, VNode } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { Button } from '../kit/controls';

interface FrameProps {
  title: string;
  back: () => void;
  tools?: ComponentChildren;
  children: ComponentChildren;
}

/** A page over the run. Escape closes it, and gives the focus back to what opened it. */
export function Frame({ title, back, tools, children }: FrameProps): VNode {
  const heading = useRef<HTMLHeadingElement>(null);
  useLayoutEffect(() => {
    const opener = document.activeElement;
    if (document.hasFocus()) heading.current?.focus();
    const giveFocusBack = (): void => {
      if (document.hasFocus() && opener instanceof HTMLElement) {
        opener.focus({ preventScroll: true });
      }
    };
    return () => queueMicrotask(giveFocusBack);
  }, []);
  const onKeyDown = (event: KeyboardEvent): void => {
    if (event.key === 'Escape') back();
  };
  return (
    <div class="page" onKeyDown={onKeyDown}>
      <header class="row">
        <Button look="icon" icon="arrow-left" label="Back" onClick={back} />
        <h1 class="page-title grow" ref={heading} tabIndex={-1}>
          {title}
        </h1>
        {tools}
      </header>
      <div class="page-body">{children}</div>
    </div>
  );
}
