// Parsers for the values of flags. Commander names the flag in front of their errors.
import { InvalidArgumentError } from 'commander';

function numberParser(what: string, isValid: (value: number) => boolean): (text: string) => number {
  return (text) => {
    const value = text.trim() === '' ? NaN : Number(text);
    if (Number.isFinite(value) && isValid(value)) return value;
    throw new InvalidArgumentError(`It must be ${what}.`);
  };
}

export function nonEmpty(text: string): string {
  if (text.trim() === '') throw new InvalidArgumentError('It must not be empty.');
  return text;
}

export const count = numberParser(
  'a whole number above 0',
  (value) => Number.isInteger(value) && value > 0,
);
export const countOrNone = numberParser(
  'a whole number, 0 or more',
  (value) => Number.isInteger(value) && value >= 0,
);
export const amount = numberParser('a number above 0', (value) => value > 0);
export const seconds = numberParser(
  'a number of seconds above 0, and at most 1000000',
  (value) => value > 0 && value <= 1_000_000,
);
export const price = numberParser('a number, 0 or more', (value) => value >= 0);
export const percentage = numberParser(
  'a number from 0 to 100',
  (value) => value >= 0 && value <= 100,
);
export const temperature = numberParser(
  'a number from 0 to 2',
  (value) => value >= 0 && value <= 2,
);

export function repeated(text: string, earlier: string[] = []): string[] {
  return [...earlier, nonEmpty(text)];
}
