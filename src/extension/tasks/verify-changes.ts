import * as vscode from 'vscode';
import { UsageError } from '../../core/domain/errors';
import { chooseFolder } from '../folders';
import { Problem, step } from '../problems';
import type { Review } from '../review/review';
import type { Runs } from '../runs/runs';
import type { Stage } from '../runs/stage';
import { oneLine } from '../wording';

export async function verifyUncommitted(runs: Runs): Promise<void> {
  const folder = await chooseFolder();
  if (folder) await runs.check(folder);
}

/** A run that is still under review is what the user means. Once it has been reviewed, they may have moved on. */
export async function verifyChanges(runs: Runs, stage: Stage, review: Review): Promise<void> {
  stage.requireFree();
  const run = stage.shown?.session.state;
  if (run?.mode !== 'fix' || run.edits.size === 0) return verifyUncommitted(runs);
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
        description: oneLine(run.goal, 80),
        verify: () => runs.verifyAgain(),
      },
    ],
    { title: 'Verify changes' },
  );
  await choice?.verify();
}

export async function verifySince(runs: Runs, stage: Stage): Promise<void> {
  stage.requireFree();
  const folder = await chooseFolder();
  if (!folder) return;
  const base = await vscode.window.showInputBox({
    title: 'Verify changes since',
    prompt: 'A branch, a tag or a commit, such as main or HEAD~2.',
    validateInput: (text) => (text.trim() ? undefined : 'Name a branch, a tag or a commit.'),
  });
  if (!base) return;
  await runs.check(folder, base.trim()).catch((error: unknown) => {
    throw error instanceof UsageError && !(error instanceof Problem)
      ? new Problem(error.message, step('Try again', 'proofloop.verifySince'))
      : error;
  });
}
