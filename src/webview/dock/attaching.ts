import { useRef, useState } from 'preact/hooks';
import type { Pasted, Reference } from '../../protocol';
import { request } from '../host';

type Read = () => Promise<Pasted> | Reference;

export interface Attaching {
  attach: (read: Read) => void;
  /** Waits for what is on its way, and tells whether all of that was attached. */
  settled: () => Promise<boolean>;
  /** Why the last attachment was refused. */
  refusal: string | undefined;
  forgetRefusal: () => void;
}

/** Hands attachments to the host, in the order in which the user gave them. */
export function useAttaching(): Attaching {
  const [refusal, setRefusal] = useState<string>();
  const queue = useRef(Promise.resolve());
  const refusals = useRef(0);

  const attach = (read: Read): void => {
    setRefusal(undefined);
    queue.current = queue.current.then(async () => {
      try {
        await request({ kind: 'attach', source: await read() });
      } catch (error) {
        refusals.current++;
        setRefusal((error as Error).message);
      }
    });
  };
  const settled = async (): Promise<boolean> => {
    const before = refusals.current;
    await queue.current;
    return refusals.current === before;
  };
  return { attach, settled, refusal, forgetRefusal: () => setRefusal(undefined) };
}
