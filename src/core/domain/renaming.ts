import * as z from 'zod';

const renameSchema = z.object({ from: z.string(), to: z.string() });

/** What was applied to the original tests of a refactoring. */
export const renamingSchema = z.object({
  names: z.array(renameSchema),
  /** Files of the test side. */
  moves: z.array(renameSchema),
  /** The files that it changed or moved, by their present path. */
  files: z.array(z.string()),
});
export type AppliedRenaming = z.infer<typeof renamingSchema>;
