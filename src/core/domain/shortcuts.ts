import * as z from 'zod';

const placeSchema = z.object({ file: z.string(), line: z.number() });

/** Something that the change added, and that may be a way to green tests which mends nothing. */
const suspectSchema = placeSchema.extend({
  kind: z.enum([
    'special-case',
    'knows-of-test',
    'disarmed-assertions',
    'swallowed-error',
    'placeholder',
    'suppression',
    'untyped',
    'edited-package',
    'undeclared-dependency',
    'removed-export',
  ]),
  /** What it is about: a literal, a name or a directive. */
  subject: z.string(),
  /** A hash of the code. It stays the same when the lines around it move. */
  fingerprint: z.string(),
  /** The test that holds a special case's input, or the module that lost an export. */
  related: placeSchema.optional(),
});
export type Suspect = z.infer<typeof suspectSchema>;

/** `spoiled` is the present files, with the old text at the new path, and no longer valid code. */
const movedFileSchema = z.object({ from: z.string(), to: z.string(), spoiled: z.string() });
export type MovedFile = z.infer<typeof movedFileSchema>;

/** What reading the change showed. `no-shortcuts` says which of it are findings. */
export const shortcutFactsSchema = z.object({
  suspects: z.array(suspectSchema),
  /** Tests that check no result, with their lines. Looked for only beside a swallowed error. */
  silentTests: z.array(placeSchema.extend({ name: z.string(), lastLine: z.number() })),
  /** Changed source in a language that has no rules, or that could not be parsed. */
  unread: z.array(z.string()),
  /** Each `--check` whose script or settings changed, and the present files with those put back. */
  changedChecks: z.array(
    z.object({ command: z.string(), places: z.array(placeSchema), originals: z.string() }),
  ),
  /** Looked for only where a command could prove a repair. */
  movedFiles: z.array(movedFileSchema).optional(),
});
export type ShortcutFacts = z.infer<typeof shortcutFactsSchema>;
