import { UsageError } from '../core/domain/errors';
import type { Session } from '../core/domain/session';
import { printableName } from '../core/util/wording';
import { EXIT } from './exit-status';
import type { Flags } from './flags';
import { openFix } from './open-fix';
import { colouredPatch } from './patch-text';
import { printJson, printLines, stdoutStyle as style } from './terminal';

export async function secondOpinion(flags: Flags, runId?: string): Promise<number> {
  const session = await openFix(flags, runId);
  const patches = await session.opinionTests();
  // With no id, a command opens the latest run, which may be another.
  const run = runId === undefined ? '' : ` ${session.state.id}`;
  if (patches.length === 0) {
    throw new UsageError(
      `This run has no tests from a second opinion. "proofloop resume${run} --second-opinion" asks for one.`,
    );
  }
  if (flags.add) return addTests(session, flags, run);

  if (flags.json) {
    printJson({ type: 'second-opinion', runId: session.state.id, files: patches });
  } else {
    printLines(patches.flatMap(({ patch }) => colouredPatch(patch, style)));
    const advice = `"proofloop second-opinion${run} --add" adds these tests to the project.`;
    printLines(['', advice], process.stderr);
  }
  return EXIT.success;
}

async function addTests(session: Session, flags: Flags, run: string): Promise<number> {
  const result = await session.addOpinionTests();
  const { added, present, conflicts } = result;
  if (flags.json) {
    printJson({ type: 'second-opinion', runId: session.state.id, ...result });
  } else {
    const lines = [
      ...added.map((path) => `Added tests to ${printableName(path)}`),
      ...present.map((path) => `The project has the tests of ${printableName(path)} already.`),
      ...conflicts.map(
        (path) => `Conflict: ${printableName(path)} has changed, and was left as it is.`,
      ),
    ];
    if (added.length > 0) {
      lines.push(`They are part of the run now. "proofloop verify${run}" judges it with them.`);
    }
    printLines(lines);
  }
  return conflicts.length > 0 ? EXIT.failure : EXIT.success;
}
