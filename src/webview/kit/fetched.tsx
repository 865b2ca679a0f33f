import type { ComponentChildren, VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import type { Reply, RequestKind, RequestOf } from '../../protocol';
import { request } from '../host';

type Asked<Kind extends RequestKind> = RequestOf<Kind> & { kind: Kind };

/** Neither field is set until the host has replied. */
interface Fetch<Kind extends RequestKind> {
  value?: Reply<Kind>;
  error?: string;
}

/** Asks again when `version` changes, and keeps the last reply until the next has come. */
export function useReply<Kind extends RequestKind>(
  asked: Asked<Kind>,
  version?: string,
): Fetch<Kind> {
  const [outcome, setOutcome] = useState<Fetch<Kind>>({});
  useEffect(() => {
    let wanted = true;
    const settle = (next: Fetch<Kind>): void => {
      if (wanted) setOutcome(next);
    };
    request<Kind>(asked).then(
      (value) => settle({ value }),
      (error: Error) => settle({ error: error.message }),
    );
    return () => {
      wanted = false;
    };
  }, [JSON.stringify(asked), version]);
  return outcome;
}

interface FetchedProps<Kind extends RequestKind> {
  request: Asked<Kind>;
  version?: string;
  children: (reply: Reply<Kind>) => ComponentChildren;
}

export function Fetched<Kind extends RequestKind>({
  request: asked,
  version,
  children,
}: FetchedProps<Kind>): VNode {
  const { value, error } = useReply<Kind>(asked, version);
  if (error !== undefined) return <p role="alert">This could not be shown. {error}</p>;
  return value === undefined ? <p class="muted">Loading…</p> : <>{children(value)}</>;
}
