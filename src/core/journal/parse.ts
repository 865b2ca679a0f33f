import * as z from 'zod';
import { UsageError } from '../domain/errors';
import { type EventOf, JOURNAL_FORMAT, type RunEvent, runEventSchema } from '../domain/events';
import { parseJson } from '../util/json';

export type StoredEvents = [EventOf<'started'>, ...RunEvent[]];

const headerSchema = z.object({ format: z.number() });

/** `wholeBytes` is where the last whole line ends. What follows it was torn by a crash, and is dropped. */
export function parseJournal(
  bytes: Buffer,
  path: string,
): { events: StoredEvents; wholeBytes: number } {
  const events: RunEvent[] = [];
  let start = 0;
  for (
    let end = bytes.indexOf('\n'), number = 1;
    end !== -1;
    start = end + 1, end = bytes.indexOf('\n', start), number++
  ) {
    const line = bytes.toString('utf8', start, end).trim();
    if (line === '') continue;
    const value = parseJson(line);
    if (events.length === 0) refuseNewerFormat(value, path);
    const event = runEventSchema.safeParse(value);
    if (event.success) events.push(event.data);
    else if (value === undefined && end === bytes.length - 1) break;
    else
      throw new UsageError(
        `Line ${number} of ${path} is damaged, so this run cannot be opened. The file was left as it is.`,
      );
  }
  const [first, ...rest] = events;
  if (first?.type !== 'started')
    throw new UsageError(
      `${path} does not begin with the start of a run. The file was left as it is.`,
    );
  return { events: [first, ...rest], wholeBytes: start };
}

function refuseNewerFormat(header: unknown, path: string): void {
  const format = headerSchema.safeParse(header).data?.format ?? JOURNAL_FORMAT;
  if (format <= JOURNAL_FORMAT) return;
  throw new UsageError(
    `${path} was written by a newer proofloop (format ${format}; this one reads up to ${JOURNAL_FORMAT}). Update proofloop to open it. The file was left as it is.`,
  );
}
