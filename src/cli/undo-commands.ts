import type { Session, UndoResult } from '../core/domain/session';
import { openRun } from '../core/session';
import { EXIT } from './exit-status';
import type { Flags } from './flags';
import { hostFor } from './host';
import { printJson, printLines } from './terminal';

type Direction = 'undo' | 'redo';

export async function undo(flags: Flags, runId?: string): Promise<number> {
  const session = await openUndoable(flags, runId);
  return report('undo', session, await session.undo(), flags);
}

export async function redo(flags: Flags, runId?: string): Promise<number> {
  const session = await openUndoable(flags, runId);
  return report('redo', session, await session.redo(), flags);
}

function openUndoable(flags: Flags, runId?: string): Promise<Session> {
  return openRun(hostFor(flags), { root: flags.cwd, runId, mode: 'fix', withTurns: true });
}

function report(direction: Direction, session: Session, result: UndoResult, flags: Flags): number {
  const { restored, conflicts } = result;
  if (flags.json) printJson({ type: direction, runId: session.state.id, restored, conflicts });
  else printLines(undoText(direction, result));
  return conflicts.length > 0 ? EXIT.failure : EXIT.success;
}

function undoText(direction: Direction, { restored, conflicts }: UndoResult): string[] {
  const lines = restored.map((path) => `Restored ${path}`);
  for (const path of conflicts) {
    lines.push(
      `Conflict: ${path} was left as it is. ` +
        'It has changed since in the same lines, or no copy of it could be kept.',
    );
  }
  if (lines.length === 0) return [`Nothing to ${direction}: no change of this run is left.`];
  if (direction === 'undo' && restored.length > 0) lines.push('"proofloop redo" reverses this.');
  return lines;
}
