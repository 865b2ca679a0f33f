// What a change did to the source, read from syntax trees, and which of it a test run reached.
import * as z from 'zod';

/** The number of its mark within its file. Absent where none can go: a type, a `const fn`. */
const markSchema = z.number().optional();

/** A removal counts as its enclosing block, and stands at the line that follows it. */
const changedStatementSchema = z.object({
  line: z.number(),
  mark: markSchema,
  isRemoval: z.boolean().optional(),
  /** It takes no mark, and yet runs wherever it is used: a macro, or a constant. */
  isInlined: z.boolean().optional(),
});
export type ChangedStatement = z.infer<typeof changedStatementSchema>;

/** A function with a name. A callback is part of the code around it. */
const changedFunctionSchema = z.object({
  /** With the names around it, such as `Cart.total`. */
  name: z.string(),
  line: z.number(),
  mark: markSchema,
  /** Not so if it was only renamed or moved. */
  isNew: z.boolean(),
  /** `no-default`: its type has no value that it could return. `needless`: it does nothing. */
  emptying: z.enum(['possible', 'no-default', 'needless']),
});
export type ChangedFunction = z.infer<typeof changedFunctionSchema>;

/** A statement that raised an error, in a function that is still there. Its place is the old one. */
const droppedGuardSchema = z.object({ line: z.number(), start: z.number(), owner: z.string() });
export type DroppedGuard = z.infer<typeof droppedGuardSchema>;

export const changedFileSchema = z.object({
  path: z.string(),
  /**
   * `code`: read as a syntax tree. Without statements, only comments, docstrings or spacing changed.
   * `unread`: code that is deleted, too large, or in a language that takes no marks.
   * `data`: any other file, documents included.
   */
  form: z.enum(['code', 'unread', 'data', 'installed']),
  statements: z.array(changedStatementSchema),
  functions: z.array(changedFunctionSchema),
  droppedGuards: z.array(droppedGuardSchema).optional(),
});
export type ChangedFile = z.infer<typeof changedFileSchema>;

export const markRunSchema = z.object({
  file: z.string(),
  mark: z.number(),
  /** The test files that ran it. Absent unless all of them are known. */
  testFiles: z.array(z.string()).optional(),
});
export type MarkRun = z.infer<typeof markRunSchema>;
