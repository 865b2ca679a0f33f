// A run can fail for want of disk, memory, files or processes. A test may also simulate such an
// error, so the result still counts. It is only never reused, and the row says what was seen.
import type { TestReport } from '../domain/tests';
import { failuresOf } from './reports';

const SIGNS: Record<string, RegExp> = {
  'disk space': /\b(ENOSPC|EDQUOT)\b|[Nn]o space left on device|[Dd]isk quota exceeded/,
  memory: /\bENOMEM\b|[Oo]ut of memory|[Cc]annot allocate memory|MemoryError\b/,
  'open files': /\b(EMFILE|ENFILE)\b|[Tt]oo many open files/,
  processes: /\bEAGAIN\b|[Rr]esource temporarily unavailable|Cannot fork|can't start new thread/,
};
/** A shell's status for a child that got SIGKILL, which is how Linux frees memory. */
const KILLED_STATUS = 137;
const KILLED = /\bSIGKILL\b|signal: killed/;

/** What the machine may have run out of, if the run failed. */
export function shortageIn(report: TestReport): string | undefined {
  const { exitCode, gap, output } = report;
  const failures = failuresOf(report);
  const wentWell = exitCode === 0 && gap === undefined && failures.length === 0;
  if (wentWell) return undefined;

  const texts = [gap ?? '', output, ...failures.map(({ failure }) => failure?.message ?? '')];
  const shows = (sign: RegExp): boolean => texts.some((text) => sign.test(text));
  for (const [resource, sign] of Object.entries(SIGNS)) {
    if (shows(sign)) return resource;
  }
  const wasKilled = report.ending === 'exited' && (exitCode === KILLED_STATUS || shows(KILLED));
  return wasKilled ? 'memory' : undefined;
}

/** Whether the same request would give this report again. */
export function isCacheable(report: TestReport): boolean {
  return report.ending === 'exited' && shortageIn(report) === undefined;
}
