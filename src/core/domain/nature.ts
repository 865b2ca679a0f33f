import * as z from 'zod';

/** What a changed file is, where the kinds of change ask for more than its side. */
export const natureFactsSchema = z.object({
  /**
   * Absent for code and data.
   * `document`: for people to read, and the source does not load it.
   * `comments`: only comments that no tool obeys, docstrings and spacing changed.
   * `examples`: the same, and among them examples that a runner executes.
   * `dependencies`: a lockfile, or a manifest in which only the dependencies changed.
   */
  nature: z.enum(['document', 'comments', 'examples', 'dependencies']).optional(),
  /** Where its code first differs, if a grammar can tell. */
  firstCodeLine: z.number().optional(),
  /** Only comments changed, and those that a tool obeys speak to a linter or a type checker. */
  isForLinters: z.boolean().optional(),
  /** It lies in a folder of benchmarks, from which no other code loads anything. */
  isBenchmark: z.boolean().optional(),
  /** A source file that loads or embeds this document or file of the test side. */
  loadedBy: z.string().optional(),
  /** A source file that reads a docstring which changed in this one. */
  docstringReadBy: z.string().optional(),
  /** It was source at the base, and only its new text puts it on the test side. */
  wasSource: z.boolean().optional(),
  /** A document that a changed test names. */
  isReadByTests: z.boolean().optional(),
});
export type NatureFacts = z.infer<typeof natureFactsSchema>;

/** One changed dependency, as a manifest or a lockfile asks for it and as it is installed. */
export const installMismatchSchema = z.object({
  file: z.string(),
  /** Absent: what is installed for this file cannot be read. */
  name: z.string().optional(),
  /** Absent: the file no longer lists it. */
  wanted: z.string().optional(),
  /** Absent: it is not installed. */
  installed: z.string().optional(),
  /** What is installed is what the manifest asks for, but the lockfile does not have it. */
  isUnlocked: z.boolean().optional(),
});
export type InstallMismatch = z.infer<typeof installMismatchSchema>;
