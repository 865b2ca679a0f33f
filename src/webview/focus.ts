import { useLayoutEffect, useRef } from 'preact/hooks';

/** Where the focus belongs, best first. */
const HOMES = ['.card', '.page-title', '.composer textarea'];

function focusFirst(selectors: string[]): void {
  selectors
    .map((selector) => document.querySelector<HTMLElement>(selector))
    .find(Boolean)
    ?.focus({ preventScroll: true });
}

export function focusCard(): void {
  focusFirst(HOMES.slice(0, 1));
}

/** Moves the focus only when the user asks for the panel, or when the control that held it has gone. */
export function useFocusKeeping(requests: number): void {
  const held = useRef<Element | null>(null);
  held.current = document.hasFocus() ? document.activeElement : null;

  useLayoutEffect(() => {
    if (requests > 0) focusFirst(HOMES);
  }, [requests]);

  useLayoutEffect(() => {
    // Never on to the next card: a key meant for the last one must not answer it.
    if (held.current?.isConnected === false) focusFirst(HOMES.slice(1));
  });
}
