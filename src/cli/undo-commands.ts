import { choiceOf, type Prompt } from '../core/domain/prompts';
import type { LeftFile, TakenHunk, UndoResult } from '../core/domain/review';
import type { Session } from '../core/domain/session';
import { printableName } from '../core/util/wording';
import { EXIT } from './exit-status';
import type { Flags } from './flags';
import { hostFor } from './host';
import { openFix } from './open-fix';
import { oneLine, printJson, printLines } from './terminal';

type Direction = 'undo' | 'redo';

const WHY_LEFT: Record<LeftFile['reason'], string> = {
  conflict: 'It has changed since in the same lines.',
  'not-stored': 'No copy of it could be kept.',
  moved: 'A command may have moved it here, and it cannot go back.',
  blocked: 'Another file or folder is in its way.',
};
const NOTHING_DONE: Record<Direction, string> = {
  undo: 'Nothing to undo: no change of this run is left.',
  redo: 'Nothing to redo: all that was undone is back already.',
};
const KEPT_HEADING = 'This also takes back changes that you kept:';
const UNKNOWN_HEADING = 'This also takes back what appeared while a test or a command ran:';
const COMMANDS_HEADING = 'What these commands did outside the files is not taken back:';

export async function undo(flags: Flags, runId?: string): Promise<number> {
  const session = await openFix(flags, runId);
  if (flags.toTurn !== undefined) return goBack(session, flags.toTurn, flags, runId);
  const request = { includeKept: true };
  if (flags.json) return report('undo', session, await session.undo(request), flags);

  const preview = await session.previewUndo(request);
  printLines(listings(preview.taken));
  const result = await session.undo(request);
  printLines(listings(unforeseen(result, preview)));
  return report('undo', session, result, flags, runId);
}

async function goBack(
  session: Session,
  turn: number,
  flags: Flags,
  runId?: string,
): Promise<number> {
  if (flags.json) return report('undo', session, await session.goBack(turn), flags);

  const preview = await session.previewGoBack(turn);
  const doubts = listings(preview.taken);
  printLines(doubts);
  if (doubts.length > 0 && (await isDeclined(flags, turn))) {
    printLines(['Nothing was changed.']);
    return EXIT.failure;
  }
  const result = await session.goBack(turn);
  printLines(listings(unforeseen(result, preview)));
  if (result.commands.length > 0) {
    printLines([COMMANDS_HEADING, ...result.commands.map((text) => `  ${oneLine(text, 200)}`)]);
  }
  return report('undo', session, result, flags, runId);
}

/** With nobody to ask, the list has to do, as for any undo. */
async function isDeclined(flags: Flags, turn: number): Promise<boolean> {
  const { user } = hostFor(flags);
  if (!user) return false;
  const prompt: Prompt = {
    kind: 'approval',
    title: `Go back to turn ${turn}?`,
    detail: 'Redo brings these changes back.',
    choices: [
      { id: 'allow', label: 'Go back' },
      { id: 'deny', label: 'Cancel' },
    ],
  };
  return choiceOf(await user.ask(prompt, new AbortController().signal)) !== 'allow';
}

/** What a command did before a crash is measured only under the lock. */
function unforeseen(result: UndoResult, preview: UndoResult): TakenHunk[] {
  const listed = new Set(preview.taken.map(keyOf));
  return result.taken.filter((hunk) => !listed.has(keyOf(hunk)));
}

export async function redo(flags: Flags, runId?: string): Promise<number> {
  const session = await openFix(flags, runId);
  return report('redo', session, await session.redo(), flags, runId);
}

function keyOf({ path, id }: TakenHunk): string {
  return `${id} ${path}`;
}

function listings(taken: TakenHunk[]): string[] {
  const kept = taken.filter((hunk) => hunk.kept);
  const unknown = taken.filter((hunk) => !hunk.kept && hunk.owner === 'unknown');
  return [...listing(KEPT_HEADING, kept), ...listing(UNKNOWN_HEADING, unknown)];
}

function listing(heading: string, hunks: TakenHunk[]): string[] {
  if (hunks.length === 0) return [];
  return [heading, ...hunks.map(({ path, line }) => `  ${printableName(path)}:${line}`)];
}

function report(
  direction: Direction,
  session: Session,
  result: UndoResult,
  flags: Flags,
  runId?: string,
): number {
  const { restored, conflicts, taken } = result;
  if (flags.json) {
    const kept = pathsOf(taken.filter((hunk) => hunk.kept));
    const unknown = pathsOf(taken.filter((hunk) => hunk.owner === 'unknown'));
    printJson({
      type: direction,
      runId: session.state.id,
      restored,
      conflicts,
      turn: result.turn,
      ...(kept.length > 0 && { kept }),
      ...(unknown.length > 0 && { unknown }),
    });
  } else {
    printLines([...outcomeText(direction, result), ...advice(direction, session, result, runId)]);
  }
  return conflicts.length > 0 ? EXIT.failure : EXIT.success;
}

function pathsOf(hunks: TakenHunk[]): string[] {
  return [...new Set(hunks.map(({ path }) => path))];
}

function outcomeText(direction: Direction, { restored, left, turn }: UndoResult): string[] {
  const lines = restored.map((path) => `Restored ${printableName(path)}`);
  for (const { path, reason } of left) {
    lines.push(`Conflict: ${printableName(path)} was left as it is. ${WHY_LEFT[reason]}`);
  }
  if (turn !== undefined) lines.push(`The run stands after turn ${turn}.`);
  return lines.length > 0 ? lines : [NOTHING_DONE[direction]];
}

function advice(
  direction: Direction,
  { state }: Session,
  result: UndoResult,
  runId: string | undefined,
): string[] {
  // With no id, redo would open the latest run, which may be another.
  const run = runId === undefined ? '' : ` ${state.id}`;
  const command = `"proofloop redo${run}"`;
  if (direction === 'undo' && result.turn !== undefined) {
    const goOn = `"proofloop resume${run} --message TEXT" goes on from there.`;
    return state.redoStack.at(-1)?.wentBack
      ? [goOn, `Until then, ${command} reverses this.`]
      : [goOn];
  }
  if (direction === 'undo') return result.restored.length > 0 ? [`${command} reverses this.`] : [];
  if (result.left.some(({ reason }) => reason === 'conflict' || reason === 'blocked')) {
    return ['To get a file back as it was before the undo, move yours aside and redo again.'];
  }
  return state.redoStack.length > 0 ? [`${command} again reverses the undo before.`] : [];
}
