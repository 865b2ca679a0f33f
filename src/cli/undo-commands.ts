import type { LeftFile, TakenHunk, UndoResult } from '../core/domain/review';
import type { Session } from '../core/domain/session';
import { openRun } from '../core/session';
import { printableName } from '../core/util/wording';
import { EXIT } from './exit-status';
import type { Flags } from './flags';
import { hostFor } from './host';
import { printJson, printLines } from './terminal';

type Direction = 'undo' | 'redo';

const WHY_LEFT: Record<LeftFile['reason'], string> = {
  conflict: 'It has changed since in the same lines.',
  'not-stored': 'No copy of it could be kept.',
  moved: 'A command may have moved it here, and it cannot go back.',
};
const KEPT_HEADING = 'This also takes back changes that you kept:';
const UNKNOWN_HEADING = 'This also takes back what appeared while a test or a command ran:';

export async function undo(flags: Flags, runId?: string): Promise<number> {
  const session = await openUndoable(flags, runId);
  const request = { includeKept: true };
  if (!flags.json) {
    const { taken } = await session.previewUndo(request);
    const kept = taken.filter((hunk) => hunk.kept);
    const unknown = taken.filter((hunk) => !hunk.kept && hunk.owner === 'unknown');
    printLines([...listing(KEPT_HEADING, kept), ...listing(UNKNOWN_HEADING, unknown)]);
  }
  return report('undo', session, await session.undo(request), flags);
}

export async function redo(flags: Flags, runId?: string): Promise<number> {
  const session = await openUndoable(flags, runId);
  return report('redo', session, await session.redo(), flags);
}

function openUndoable(flags: Flags, runId?: string): Promise<Session> {
  return openRun(hostFor(flags), { root: flags.cwd, runId, mode: 'fix', withTurns: true });
}

function listing(heading: string, hunks: TakenHunk[]): string[] {
  if (hunks.length === 0) return [];
  return [heading, ...hunks.map(({ path, line }) => `  ${printableName(path)}:${line}`)];
}

function report(direction: Direction, session: Session, result: UndoResult, flags: Flags): number {
  const { restored, conflicts, taken } = result;
  if (flags.json) {
    const kept = pathsOf(taken.filter((hunk) => hunk.kept));
    const unknown = pathsOf(taken.filter((hunk) => hunk.owner === 'unknown'));
    printJson({
      type: direction,
      runId: session.state.id,
      restored,
      conflicts,
      ...(kept.length > 0 && { kept }),
      ...(unknown.length > 0 && { unknown }),
    });
  } else {
    printLines([...resultText(direction, result), ...advice(direction, session, result)]);
  }
  return conflicts.length > 0 ? EXIT.failure : EXIT.success;
}

function pathsOf(hunks: TakenHunk[]): string[] {
  return [...new Set(hunks.map(({ path }) => path))];
}

function resultText(direction: Direction, { restored, left }: UndoResult): string[] {
  const lines = restored.map((path) => `Restored ${printableName(path)}`);
  for (const { path, reason } of left) {
    lines.push(`Conflict: ${printableName(path)} was left as it is. ${WHY_LEFT[reason]}`);
  }
  return lines.length > 0 ? lines : [`Nothing to ${direction}: no change of this run is left.`];
}

function advice(direction: Direction, { state }: Session, result: UndoResult): string[] {
  if (direction === 'undo') {
    return result.restored.length > 0 ? ['"proofloop redo" reverses this.'] : [];
  }
  if (result.left.some(({ reason }) => reason === 'conflict')) {
    return ['To get a file back as it was before the undo, move yours aside and redo again.'];
  }
  return state.redoStack.length > 0 ? ['"proofloop redo" again reverses the undo before.'] : [];
}
