// How much of a change the tests notice: the lines that they run, and the faults that they catch.
import * as z from 'zod';

/** In the present files, from 1. */
const placeSchema = z.object({ file: z.string(), line: z.number() });
export type Place = z.infer<typeof placeSchema>;

const faultSchema = placeSchema.extend({
  original: z.string(),
  /** Empty where the code is left out. */
  replacement: z.string(),
});
export type Fault = z.infer<typeof faultSchema>;

/** `invalid`: it does not compile, and so does not count. A fault that hangs is caught. */
const faultOutcomeSchema = z.enum(['caught', 'survived', 'invalid', 'not-examined']);
export type FaultOutcome = z.infer<typeof faultOutcomeSchema>;

/** The facts of one measurement. They hold for `snapshot` alone. */
export const measuredStrengthSchema = z.object({
  snapshot: z.string(),
  /** Equal for the same change under the same tests, packages and command. */
  key: z.string(),
  faults: z.array(faultSchema.extend({ outcome: faultOutcomeSchema })),
  unrun: z.array(placeSchema),
  /** Its time ran out. */
  isCutShort: z.boolean().optional(),
  /** Whole sentences on what was not measured, and why. */
  gap: z.string().optional(),
});
export type MeasuredStrength = z.infer<typeof measuredStrengthSchema>;

/** A measurement, summed up for hosts. */
export interface Strength {
  /** The faults that were caught, and the survivors. */
  planted: number;
  caught: number;
  survivors: Fault[];
  /** The changed statements that no test runs. No fault is planted in them. */
  unrun: Place[];
  /** Faults that have not been tried to the end. */
  notExamined: Fault[];
  gap?: string;
}

export function sumUp({ faults, unrun, gap }: MeasuredStrength): Strength {
  const having = (wanted: FaultOutcome): Fault[] =>
    faults
      .filter(({ outcome }) => outcome === wanted)
      .map(({ file, line, original, replacement }) => ({ file, line, original, replacement }));
  const caught = having('caught').length;
  const survivors = having('survived');
  const planted = caught + survivors.length;
  return { planted, caught, survivors, unrun, notExamined: having('not-examined'), gap };
}
