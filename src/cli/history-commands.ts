import type { RunListing, Session } from '../core/domain/session';
import { leftTurns, listRuns, openRun } from '../core/session';
import { counted } from '../core/util/wording';
import { EXIT } from './exit-status';
import type { Flags } from './flags';
import { hostFor } from './host';
import { listingLine, resultLine, turnLine } from './json-lines';
import { resultText } from './result-text';
import { oneLine, printJson, printLines, stdoutStyle as style } from './terminal';
import { describeAction, describeEntry } from './timeline-text';
import { turnText } from './turn-text';

export async function runs(flags: Flags): Promise<number> {
  const listings = await listRuns(hostFor(flags), flags.cwd);
  if (flags.json) {
    for (const listing of listings) printJson(listingLine(listing));
  } else if (listings.length === 0) {
    printLines(['This workspace has no runs yet.']);
  } else {
    printLines(listings.map(listingRow));
  }
  return EXIT.success;
}

function listingRow(listing: RunListing): string {
  const { id, kind, turns, goal } = listing;
  const length = kind === 'check' ? 'check' : counted(turns, 'turn');
  return [id, endingOf(listing).padEnd(23), length.padEnd(8), oneLine(goal, 100)].join('  ');
}

function endingOf({ outcome, headline, stopReason, isLive }: RunListing): string {
  if (stopReason === 'finished' || outcome === 'unreadable') return headline;
  return stopReason ?? (isLive ? 'live' : 'cut off');
}

export async function show(flags: Flags, runId?: string): Promise<number> {
  const session = await openRun(hostFor(flags), { root: flags.cwd, runId });
  if (flags.turn === undefined) await showRun(session, flags);
  else await showTurn(session, flags.turn, flags);
  return EXIT.success;
}

async function showTurn(session: Session, number: number, flags: Flags): Promise<void> {
  const turn = await session.turn(number);
  if (flags.json) printJson({ type: 'turn', runId: session.state.id, ...turn });
  else printLines(turnText(turn, style));
}

async function showRun(session: Session, flags: Flags): Promise<void> {
  // A stored "verified" must not be shown for files that have changed since.
  await session.refresh();
  const { state } = session;
  if (flags.json) {
    const left = new Set(leftTurns(state));
    for (const turn of state.turns) printJson(turnLine(turn, left.has(turn)));
    printJson(resultLine(state, session.result()));
    return;
  }
  printLines([`Run ${state.id}: ${state.goal}`]);
  for (const entry of state.timeline) {
    const actions = entry.kind === 'turn' ? entry.turn.actions : [];
    const lines = [
      ...describeEntry(entry, style),
      ...actions.flatMap((action) => describeAction(action, session, style)),
    ];
    printLines(
      state.left.has(entry) ? lines.map((line) => `${style.dim('left ┆')} ${line}`) : lines,
    );
  }
  printLines(resultText(state, session.result(), style));
}
