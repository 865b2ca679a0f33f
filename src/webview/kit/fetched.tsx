import type { ComponentChildren, VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import type { Reply, RequestKind, RequestOf } from '../../protocol';
import { request } from '../host';

type Asked<Kind extends RequestKind> = RequestOf<Kind> & { kind: Kind };

/** Asks again when `version` changes, and keeps the last reply until the next has come. */
export function useReply<Kind extends RequestKind>(
  asked: Asked<Kind>,
  version?: string,
): { value?: Reply<Kind>; error?: string } {
  const [outcome, setOutcome] = useState<{ value?: Reply<Kind>; error?: string }>({});
  useEffect(() => {
    let wanted = true;
    request<Kind>(asked).then(
      (value) => wanted && setOutcome({ value }),
      (error: Error) => wanted && setOutcome({ error: error.message }),
    );
    return () => (wanted = false);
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
