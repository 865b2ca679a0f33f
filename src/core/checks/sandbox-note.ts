import type { SandboxLevel } from '../domain/sandbox';
import type { TestReport } from '../domain/tests';
import { CREDENTIALS } from '../policy/home-folders';
import { failuresOf } from './reports';

/** As Linux and macOS word it. A file that is a mount point is "busy" when it is replaced. */
const REFUSED_WRITE = /EROFS|read-only file system|operation not permitted|resource busy/i;
/** Node's recursive `mkdir` reports a refusal so. A failure names the project's paths as relative. */
const REFUSED_FOLDER = /ENOENT: no such file or directory, mkdir '\//;
const NO_NETWORK =
  /ENETUNREACH|ECONNREFUSED|EAI_AGAIN|ENOTFOUND|fetch failed|network is unreachable|connection refused|name resolution|resolve host/i;

/**
 * One sentence, with the option that lifts it, if a failed run shows the marks of the sandbox. A
 * change's own code is never tried outside, so this goes by what it printed.
 */
export function sandboxNote(
  report: TestReport,
  level: SandboxLevel | undefined,
): string | undefined {
  if (!level || report.exitCode === 0) return undefined;
  const text = textOf(report);
  if (showsRefusedWrite(report)) {
    return stoppedBy(
      'allows writes only to the project, and to temporary and cache folders',
      'off',
    );
  }
  if (CREDENTIALS.some((path) => text.includes(`/${path}`))) {
    return stoppedBy('hides keys and passwords in the home folder', 'off');
  }
  if (level === 'strict' && NO_NETWORK.test(text)) return stoppedBy('has no network', 'auto');
  return undefined;
}

export function showsRefusedWrite(report: TestReport): boolean {
  const failures = failuresOf(report);
  const messages = failures.map(({ failure }) => failure?.message).join('\n');
  if (REFUSED_FOLDER.test(failures.length > 0 ? messages : report.output)) return true;
  return REFUSED_WRITE.test(textOf(report));
}

function textOf(report: TestReport): string {
  const messages = failuresOf(report).map(({ failure }) => failure?.message);
  return [...messages, report.output].join('\n');
}

function stoppedBy(rule: string, mode: string): string {
  return `The sandbox may be the cause: it ${rule}. The option \`--sandbox ${mode}\` lifts that.`;
}
