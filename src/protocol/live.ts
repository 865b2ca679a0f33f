import * as z from 'zod';

const TEXT_CHARACTERS = 20_000;
const OUTPUT_CHARACTERS = 12_000;

/** What streams right now. With an `activity` it replaces what came before, or else adds to it. */
export const liveSchema = z.object({
  activity: z.string().optional(),
  text: z.string(),
  output: z.string(),
});
export type Live = z.infer<typeof liveSchema>;

export const NOTHING_LIVE: Live = { activity: '', text: '', output: '' };

/** Joins two deltas, or a whole and a delta. Keeps the start of a reply and the end of a log. */
export function joinLive(before: Live, delta: Live): Live {
  const base =
    delta.activity === undefined ? before : { ...NOTHING_LIVE, activity: delta.activity };
  return {
    activity: base.activity,
    text: (base.text + delta.text).slice(0, TEXT_CHARACTERS),
    output: (base.output + delta.output.slice(-OUTPUT_CHARACTERS)).slice(-OUTPUT_CHARACTERS),
  };
}
