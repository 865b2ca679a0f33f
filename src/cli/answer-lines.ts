import { createInterface } from 'node:readline';
import { setImmediate as afterPendingInput, setTimeout as sleep } from 'node:timers/promises';

/** A question waits for this pause in the typing, so that it does not appear in mid-word. */
const QUIET_MS = 100;
const CTRL_C = '\x03';

/** The lines of standard input that may answer one question. */
export interface AnswerLines {
  /** Whether keys were typed before the question. */
  droppedKeys?: boolean;
  /** Undefined at the end of the input. */
  next(): Promise<string | undefined>;
  close(): void;
}

let piped: AnswerLines | undefined;

/** A script writes its answers in advance, so each question takes the next line. */
export function pipedLines(): AnswerLines {
  piped ??= { ...openLines(), close: () => undefined };
  return piped;
}

/** Only what is typed from now on. The caller shows its question at once. */
export async function typedLines(signal: AbortSignal): Promise<AnswerLines> {
  if (!process.stdin.readable) {
    return { next: () => Promise.resolve(undefined), close: () => undefined };
  }
  const droppedKeys = await dropTypedKeys(signal);
  return { ...openLines(), droppedKeys };
}

function openLines(): AnswerLines {
  const reader = createInterface({ input: process.stdin, terminal: false });
  const lines: AsyncIterator<string, undefined> = reader[Symbol.asyncIterator]();
  return {
    next: async () => (await lines.next()).value,
    close: () => reader.close(),
  };
}

/** Says whether there were any. Only in raw mode does a terminal hand over an unfinished line. */
async function dropTypedKeys(signal: AbortSignal): Promise<boolean> {
  const { stdin } = process;
  let reads = 0;
  const drop = (keys: Buffer): void => {
    reads++;
    // Raw mode sends no signal.
    if (keys.includes(CTRL_C)) process.emit('SIGINT');
  };
  stdin.setRawMode(true).on('data', drop).resume();
  try {
    let readsBefore: number;
    do {
      readsBefore = reads;
      await sleep(QUIET_MS);
      await afterPendingInput();
      signal.throwIfAborted();
    } while (reads > readsBefore);
  } finally {
    stdin.off('data', drop).setRawMode(false);
  }
  return reads > 0;
}
