import * as vscode from 'vscode';
import { UsageError } from '../../core/domain/errors';
import { chooseFolder } from '../folders';
import { Problem, commandButton } from '../problems';
import type { Review } from '../review/review';
import type { Runs } from '../runs/runs';
import type { CurrentRun } from '../runs/current-run';
import { oneLine, withoutIcons } from '../wording';

export async function verifyUncommitted(runs: Runs): Promise<void> {
  const folder = await chooseFolder();
  if (folder) await runs.check(folder);
}

/** A run under review is what the user means. Once it is reviewed or committed, they may have moved on. */
export async function verifyChanges(
  runs: Runs,
  currentRun: CurrentRun,
  review: Review,
): Promise<void> {
  currentRun.requireFree();
  const session = currentRun.shown?.session;
  const run = session?.state;
  if (run?.mode !== 'fix' || run.edits.size === 0) return verifyUncommitted(runs);
  if (await session?.isCommitted()) return verifyUncommitted(runs);
  if (review.files.length > 0) return runs.verifyAgain();
  const choice = await vscode.window.showQuickPick(
    [
      {
        label: 'Uncommitted changes',
        description: 'Whoever made them',
        verify: () => verifyUncommitted(runs),
      },
      {
        label: 'Changes since the run began',
        description: withoutIcons(oneLine(run.goal, 80)),
        verify: () => runs.verifyAgain(),
      },
    ],
    { title: 'Verify changes' },
  );
  await choice?.verify();
}

export async function verifySince(runs: Runs, currentRun: CurrentRun): Promise<void> {
  currentRun.requireFree();
  const folder = await chooseFolder();
  if (!folder) return;
  const base = await vscode.window.showInputBox({
    title: 'Verify changes since',
    prompt: 'A branch, a tag or a commit, such as main or HEAD~2.',
    validateInput: (text) => (text.trim() ? undefined : 'Name a branch, a tag or a commit.'),
  });
  if (!base) return;
  await runs.check(folder, base.trim()).catch((error: unknown) => {
    if (!(error instanceof UsageError) || error instanceof Problem) throw error;
    throw new Problem(error.message, commandButton('Try again', 'proofloop.verifySince'));
  });
}
