import { useEffect, useState } from 'preact/hooks';

/** About the time that a hand needs to stop what it had begun. */
const REACTION_MS = 400;

/**
 * When the component had been on screen long enough to be noticed, on the clock of events. Input
 * from before then was meant for something else.
 */
export function useSeenAt(): number | undefined {
  const [seenAt, setSeenAt] = useState<number>();
  useEffect(() => {
    let timer: number | undefined;
    // A frame comes only while the page is drawn.
    const frame = requestAnimationFrame(() => {
      timer = setTimeout(() => setSeenAt(performance.now()), REACTION_MS);
    });
    return () => {
      cancelAnimationFrame(frame);
      clearTimeout(timer);
    };
  }, []);
  return seenAt;
}
