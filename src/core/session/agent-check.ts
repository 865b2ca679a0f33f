// `check` as a tool of another agent: what it is told about the tool, and about a result.
import { type Check, describeCheck, explainFailure, isMet } from '../domain/checks';
import type { RunResult } from '../domain/result';
import type { RunState } from '../domain/state';
import { listedNames, printableText } from '../util/wording';
import { DEFAULT_REVISION } from './check-base';

export const CHECK_TOOL = {
  title: 'Check the change',
  description:
    "Judges the uncommitted change in this project by running the project's tests on the old and the new code. " +
    'A fix or a feature is verified only if a test fails without it and passes with it, the whole suite passes, and no test was weakened. ' +
    'Call it before you say that a change is done, and again after each edit. ' +
    'It says which checks fail and what would satisfy each. Only the user can waive a check. It can take as long as several runs of the suite.',
  baseDescription:
    'A git revision to measure the change from, for work that is already committed. Leave it out for the uncommitted change. The result names it.',
};

const LISTED_FILES = 20;

/** The failing checks that an agent can do something about. */
export function mendableChecks({ checks }: RunResult): Check[] {
  return checks.filter(({ status, remedy }) => status === 'fail' && remedy);
}

/** The verdict of a `check`, and what would satisfy each check. It names no way to waive one. */
export function textForAgent(state: RunState, result: RunResult): string {
  const paragraphs = [`proofloop: ${result.headline}.`, subjectOf(state, result)];
  if (result.changedFiles.length > 0) paragraphs.push(...adviceFor(result));
  return printableText(paragraphs.join('\n\n'));
}

function subjectOf({ goal, revision, root }: RunState, { changedFiles }: RunResult): string {
  const files =
    changedFiles.length > 0
      ? `${goal}: ${listedNames(changedFiles, LISTED_FILES)}.`
      : `${goal}: none in ${root}, so there is nothing to judge.`;
  if (revision === DEFAULT_REVISION) return files;
  return `${files} This is measured from a named base, not from the last commit. Name that base when you report the verdict.`;
}

function adviceFor(result: RunResult): string[] {
  if (result.verdict === 'verified') {
    return [
      result.checks.map(describeCheck).join('\n'),
      'That holds for the files as they are now. Verified does not mean correct.',
    ];
  }
  const mendable = mendableChecks(result);
  const others = result.checks.filter((check) => !isMet(check) && !mendable.includes(check));
  const paragraphs = mendable.map((check) => explainFailure(check, 'other-agent'));
  if (others.length > 0) paragraphs.push(others.map(describeCheck).join('\n'));
  if (mendable.length + others.length === 0) paragraphs.push(result.report.why);

  const otherKind = result.nextSteps.find((step) => step.type === 'set-kind');
  if (otherKind) {
    paragraphs.push(
      `The change may be of the kind "${otherKind.kind}". If so, tell the user: only they can set the kind.`,
    );
  }
  paragraphs.push(
    mendable.length > 0
      ? 'Mend what fails, and check again.'
      : 'Tell the user that the change is not verified, and why.',
  );
  return paragraphs;
}
