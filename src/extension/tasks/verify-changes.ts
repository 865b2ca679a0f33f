import * as vscode from 'vscode';
import { UsageError } from '../../core/domain/errors';
import { chooseFolder, folderOfRepository } from '../folders';
import { Problem, commandButton } from '../problems';
import type { Review } from '../review/review';
import type { Runs } from '../runs/runs';
import type { CurrentRun } from '../runs/current-run';
import { oneLine, withoutIcons } from '../wording';

export async function verifyUncommitted(runs: Runs): Promise<void> {
  const folder = await chooseFolder();
  if (folder) await runs.check(folder);
}

interface VerifyingParts {
  runs: Runs;
  currentRun: CurrentRun;
  review: Review;
}

/**
 * A run under review is what the user means. Once it is reviewed or committed, they may have moved
 * on. The Source Control view names a `repository`.
 */
export async function verifyChanges(
  { runs, currentRun, review }: VerifyingParts,
  repository?: vscode.Uri,
): Promise<void> {
  currentRun.requireFree();
  const folder = repository && (await folderOfRepository(repository));
  if (repository && !folder) return;
  const checkUncommitted = async (): Promise<void> => {
    await (folder ? runs.check(folder) : verifyUncommitted(runs));
  };

  const { shown } = currentRun;
  if (!shown || (folder && folder.root !== shown.folder.root)) return checkUncommitted();
  const run = shown.session.state;
  if (run.mode !== 'fix' || run.edits.size === 0) return checkUncommitted();
  if (await shown.session.isCommitted()) return checkUncommitted();
  if (review.files.length > 0) return runs.verifyAgain();
  const choice = await vscode.window.showQuickPick(
    [
      {
        label: 'Uncommitted changes',
        description: 'Whoever made them',
        verify: checkUncommitted,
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
