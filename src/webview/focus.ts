import { useLayoutEffect, useRef } from 'preact/hooks';

const CARD = '.card';
/** Where the focus belongs when no card gets it, best first. */
const FALLBACKS = ['.page-title', '.composer textarea', '.card.plan'];

function focusFirst(selectors: string[]): void {
  for (const selector of selectors) {
    const element = document.querySelector<HTMLElement>(selector);
    if (element) return element.focus({ preventScroll: true });
  }
}

export function focusPage(): void {
  focusFirst(FALLBACKS);
}

export function focusCard(): void {
  focusFirst([CARD]);
}

/** Moves the focus only when the user asks for the panel, or the control that held it is gone. */
export function useFocusKeeping(requests: number): void {
  const held = useRef<Element | null>(null);
  held.current = document.hasFocus() ? document.activeElement : null;

  useLayoutEffect(() => {
    if (requests > 0) focusFirst([CARD, ...FALLBACKS]);
  }, [requests]);

  useLayoutEffect(() => {
    // Never on to the next card: a key meant for the last one must not answer it.
    const isLost = held.current?.isConnected === false && document.activeElement === document.body;
    if (isLost) focusFirst(FALLBACKS);
  });
}
