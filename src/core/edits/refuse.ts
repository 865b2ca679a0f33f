import { Refusal } from '../domain/errors';
import { LIMITS } from '../domain/limits';
import { shortened } from '../util/wording';

const SHOWN_CHARACTERS = 200;

export function refusal(reason: string, next: string): Refusal {
  return new Refusal(`${reason}\nNothing was written.`, next);
}

export function shorten(text: string): string {
  return shortened(text, SHOWN_CHARACTERS);
}

export function checkLimit(what: string, bytes: number, limit: 'diffBytes' | 'fileBytes'): void {
  if (bytes <= LIMITS[limit]) return;
  throw refusal(
    `${what} is past the limit of ${LIMITS[limit] / 2 ** 20} MiB.`,
    'Make a smaller change.',
  );
}
