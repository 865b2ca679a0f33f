import type { RefObject } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { isAtEnd } from '../kit/text';

const TURNS_SHARE = 0.6;

interface Following {
  scroller: RefObject<HTMLElement>;
  /** Something has been added since the user stopped following. */
  hasNews: boolean;
  setFollowing: (following: boolean) => void;
  onScroll: () => void;
}

/** Keeps the newest part of a run in view, until the user scrolls back or opens something. */
export function useFollowing(version: string): Following {
  const scroller = useRef<HTMLElement>(null);
  const [following, setFollowing] = useState(true);
  const lastTop = useRef(0);
  const [seen, setSeen] = useState(version);
  useLayoutEffect(() => {
    const atEnd = scroller.current !== null && isAtEnd(scroller.current);
    if (following || atEnd) setSeen(version);
  }, [following, version]);

  const follow = (): void => {
    const element = scroller.current;
    if (!element || !following) return;
    // A report is read from its first line, and leaves the last turns in view above it.
    const report = element.querySelector<HTMLElement>('.report');
    element.scrollTop = report
      ? report.offsetTop - element.clientHeight * TURNS_SHARE
      : element.scrollHeight;
    lastTop.current = element.scrollTop;
  };
  useLayoutEffect(follow);
  useLayoutEffect(() => {
    const observer = new ResizeObserver(follow);
    if (scroller.current) observer.observe(scroller.current);
    return () => observer.disconnect();
  }, [following]);

  const onScroll = (): void => {
    const element = scroller.current;
    if (!element || element.scrollTop === lastTop.current) return;
    lastTop.current = element.scrollTop;
    const atEnd = isAtEnd(element);
    if (atEnd) setSeen(version);
    setFollowing(atEnd && !element.querySelector('.report'));
  };
  return { scroller, hasNews: !following && seen !== version, setFollowing, onScroll };
}
