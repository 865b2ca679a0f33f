import * as z from 'zod';
import { fileChangeSchema } from './files';

export const OPINION_CHECK = 'second-opinion';

/** The tests that a second model wrote for a task, without seeing the change. */
export const opinionSchema = z.object({
  /** The old files that it was given. */
  base: z.string(),
  model: z.string(),
  /** The base with its tests. */
  snapshot: z.string(),
  /** From the base to `snapshot`. What it did to the source is left out. */
  files: z.array(
    fileChangeSchema.extend({
      /** `mixed`: source that holds its own tests. */
      role: z.enum(['test', 'mixed', 'support']),
    }),
  ),
  /** Why it did not come to its end. A resumed run asks again. */
  failure: z.string().optional(),
});
export type Opinion = z.infer<typeof opinionSchema>;

/** What became of a second opinion's files in the project. */
export interface AddedTests {
  /** A file whose name was taken has another. */
  added: string[];
  /** The project has these tests already. */
  present: string[];
  /** Left as they are: the same lines have changed since, or something is in the way. */
  conflicts: string[];
}
