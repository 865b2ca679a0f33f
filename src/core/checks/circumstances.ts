// What the user should know of the runs behind a row, whatever the row checks.
import { type Check, isMet } from '../domain/checks';
import type { TestReport } from '../domain/tests';
import { listedNames } from '../util/wording';
import { shortageIn } from './machine-failure';
import { sentences } from './rule';
import { sandboxNote } from './sandbox-note';

export function withCircumstances(check: Check): Check {
  if (!check.evidence) return check;
  const detail = sentences(
    check.detail,
    describeShortage(check),
    describeSandbox(check),
    describeWrittenPackages(check.evidence.map(({ report }) => report)),
  );
  return { ...check, detail };
}

function describeShortage(check: Check): string | undefined {
  if (isMet(check)) return undefined;
  const shortages = check.evidence?.flatMap(({ report }) => shortageIn(report) ?? []);
  const resource = shortages?.[0];
  if (resource === undefined) return undefined;
  return `The machine may have run out of ${resource}, so this result is not reused.`;
}

function describeSandbox(check: Check): string | undefined {
  const lastRun = check.evidence?.at(-1);
  if (!lastRun || isMet(check)) return undefined;
  return sandboxNote(lastRun.report, lastRun.request.sandbox);
}

export function describeWrittenPackages(reports: TestReport[]): string | undefined {
  const files = new Set(reports.flatMap((report) => report.writtenPackageFiles ?? []));
  if (files.size === 0) return undefined;
  return sentences(
    `A test in a scratch copy wrote to the installed ${listedNames([...files], 3)}, which the copy shares with the workspace.`,
    'Reinstall the packages, and use the sandbox.',
  );
}
