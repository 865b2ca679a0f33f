import * as z from 'zod';
import { UsageError } from '../domain/errors';
import { type EventOf, JOURNAL_FORMAT, type RunEvent, runEventSchema } from '../domain/events';
import { parseJson } from '../util/json';

export type StoredEvents = [EventOf<'started'>, ...RunEvent[]];

const headerSchema = z.object({ format: z.number() });

interface ParsedJournal {
  events: StoredEvents;
  /** Where the last whole line ends. What follows it was torn by a crash, and is dropped. */
  wholeBytes: number;
}

interface Line {
  number: number;
  text: string;
  /** The offset after its line end. */
  end: number;
}

export function parseJournal(bytes: Buffer, path: string): ParsedJournal {
  const events: RunEvent[] = [];
  let wholeBytes = 0;
  for (const { number, text, end } of linesOf(bytes)) {
    if (text !== '') {
      const value = parseJson(text);
      const isTornLastLine = value === undefined && end === bytes.length;
      if (isTornLastLine) break;
      if (events.length === 0) refuseNewerFormat(value, path);
      const event = runEventSchema.safeParse(value).data;
      if (!event) {
        throw refusal(`Line ${number} of ${path} is damaged, so this run cannot be opened.`);
      }
      events.push(event);
    }
    wholeBytes = end;
  }
  const [first, ...rest] = events;
  if (first?.type !== 'started') throw refusal(`${path} does not begin with the start of a run.`);
  return { events: [first, ...rest], wholeBytes };
}

/** The lines that have a line end. */
function* linesOf(bytes: Buffer): Generator<Line> {
  let start = 0;
  for (let number = 1; ; number++) {
    const newline = bytes.indexOf('\n', start);
    if (newline === -1) return;
    const text = bytes.toString('utf8', start, newline).trim();
    start = newline + 1;
    yield { number, text, end: start };
  }
}

function refuseNewerFormat(header: unknown, path: string): void {
  const format = headerSchema.safeParse(header).data?.format ?? JOURNAL_FORMAT;
  if (format <= JOURNAL_FORMAT) return;
  const formats = `format ${format}; this one reads up to ${JOURNAL_FORMAT}`;
  throw refusal(
    `${path} was written by a newer proofloop (${formats}). Update proofloop to open it.`,
  );
}

function refusal(cause: string): UsageError {
  return new UsageError(`${cause} The file was left as it is.`);
}
