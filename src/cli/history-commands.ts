import type { ConversationItem } from '../core/domain/model';
import type { Session, TurnRecord, UndoResult } from '../core/domain/session';
import { counted, shortened } from '../core/util/wording';
import { listRuns, openRun } from '../core/session';
import { EXIT } from './exit-status';
import type { Flags } from './flags';
import { hostFor } from './host';
import { resultLine, resultText } from './result-text';
import { printJson, printLines, stdoutStyle as style } from './terminal';
import { describeAction, describeEntry } from './timeline-text';

export async function undo(runId: string | undefined, flags: Flags): Promise<number> {
  const session = await openRun(hostFor(flags), {
    root: flags.cwd,
    runId,
    kind: 'fix',
    withTurns: true,
  });
  return reportReversal('undo', session, await session.undo(), flags);
}

export async function redo(runId: string | undefined, flags: Flags): Promise<number> {
  const session = await openRun(hostFor(flags), {
    root: flags.cwd,
    runId,
    kind: 'fix',
    withTurns: true,
  });
  return reportReversal('redo', session, await session.redo(), flags);
}

function reportReversal(
  type: 'undo' | 'redo',
  session: Session,
  { restored, conflicts }: UndoResult,
  flags: Flags,
): number {
  if (flags.json) printJson({ type, runId: session.state.id, restored, conflicts });
  else if (restored.length + conflicts.length === 0)
    printLines([`Nothing to ${type}: no change of this run is left.`]);
  else {
    printLines([
      ...restored.map((path) => `Restored ${path}`),
      ...conflicts.map(
        (path) =>
          `Conflict: ${path} was left as it is. It has changed since in the same lines, or no copy of it could be kept.`,
      ),
      ...(type === 'undo' && restored.length > 0 ? ['"proofloop redo" reverses this.'] : []),
    ]);
  }
  return conflicts.length > 0 ? EXIT.unverified : 0;
}

export async function runs(_: string | undefined, flags: Flags): Promise<number> {
  const listings = await listRuns(hostFor(flags), flags.cwd);
  if (flags.json)
    for (const { id, ...listing } of listings) printJson({ type: 'run', runId: id, ...listing });
  else if (listings.length === 0) printLines(['This workspace has no runs yet.']);
  else {
    printLines(
      listings.map(({ id, kind, headline, stopReason, turns, goal }) => {
        const outcome =
          stopReason === 'finished' || headline === 'cannot be opened'
            ? headline
            : (stopReason ?? 'live, or cut off');
        return `${id}  ${outcome.padEnd(23)}  ${(kind === 'check' ? 'check' : counted(turns, 'turn')).padEnd(8)}  ${shortened(goal.replace(/\s+/g, ' '), 100)}`;
      }),
    );
  }
  return 0;
}

export async function show(runId: string | undefined, flags: Flags): Promise<number> {
  const session = await openRun(hostFor(flags), { root: flags.cwd, runId });
  if (flags.turn !== undefined) {
    const turn = await session.turn(flags.turn);
    if (flags.json) printJson({ type: 'turn', runId: session.state.id, ...turn });
    else printLines(turnText(turn));
    return 0;
  }
  // A stored "verified" must not be shown for files that have changed since.
  await session.refresh();
  const { id, goal, turns, timeline } = session.state;
  if (flags.json) {
    for (const { number, text, actions } of turns) {
      printJson({
        type: 'turn',
        number,
        text,
        calls: actions.map(({ call, status }) => ({
          name: call.name,
          arguments: call.arguments,
          status,
        })),
      });
    }
    printJson(resultLine(session.state, session.result()));
  } else {
    const story = timeline.flatMap((entry) => [
      ...describeEntry(entry, style),
      ...(entry.kind === 'turn'
        ? entry.turn.actions.map((action) => describeAction(action, style))
        : []),
    ]);
    printLines([
      `Run ${id}: ${goal}`,
      ...story,
      ...resultText(session.state, session.result(), style),
    ]);
  }
  return 0;
}

function turnText({
  number,
  model,
  input,
  cuts,
  failedAttempts,
  text,
  calls,
}: TurnRecord): string[] {
  const heading = (title: string): string => `\n${style.bold(`== ${title} ==`)}`;
  const section = (title: string, lines: string[]): string[] =>
    lines.length > 0 ? [heading(title), ...lines] : [];
  const item = (each: ConversationItem): string[] => [
    style.dim(`-- ${each.role} --`),
    ...(each.text ? [each.text] : []),
    ...(each.role === 'assistant'
      ? each.calls.map((call) => `${call.name} ${call.arguments}`)
      : []),
  ];
  return [
    `Turn ${number}, with ${model}`,
    ...section('What the model saw', [
      style.dim('-- instructions --'),
      input.instructions,
      `Tools: ${input.tools.map(({ name }) => name).join(', ')}`,
      ...input.items.flatMap(item),
    ]),
    ...section('What had been cut from it', cuts),
    ...section('Failed requests', failedAttempts),
    ...section('What the model said', text ? [text] : []),
    ...calls.flatMap(({ name, arguments: json, status, output, raw }) => [
      ...section(`It called ${name} (${status})`, [
        json,
        style.dim('-- it got back --'),
        output ?? '(nothing yet)',
      ]),
      ...(raw === undefined ? [] : [style.dim('-- the whole output, before it was cut --'), raw]),
    ]),
  ];
}
