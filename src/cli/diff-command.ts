import { listed } from '../core/util/wording';
import { EXIT } from './exit-status';
import type { Flags } from './flags';
import { openFix } from './open-fix';
import { colouredPatch } from './patch-text';
import { printJson, printLines, stdoutStyle } from './terminal';

/** To the end of the two blocks, each of which ends with an empty line. */
const BINARY_DATA = /^(GIT binary patch\n)(literal \d+\n(.+\n)*\n){2}/gm;

export async function diff(flags: Flags, runId?: string): Promise<number> {
  const session = await openFix(flags, runId);
  const { patch, omitted } = await session.wholePatch();

  if (flags.json) printJson({ type: 'diff', runId: session.state.id, patch, omitted });
  else if (patch !== '') printPatch(patch);
  else if (omitted.length === 0) printLines(['No change of this run is left.'], process.stderr);

  if (omitted.length === 0) return EXIT.success;
  const why = 'too large, or no copy was kept';
  printLines([`proofloop: The patch lacks ${listed(omitted)}: ${why}.`], process.stderr);
  return EXIT.failure;
}

/** A pipe gets the exact bytes. A terminal gets none that it would obey. */
function printPatch(patch: string): void {
  if (!process.stdout.isTTY) process.stdout.write(patch);
  else printLines(colouredPatch(patch.replace(BINARY_DATA, '$1'), stdoutStyle));
}
