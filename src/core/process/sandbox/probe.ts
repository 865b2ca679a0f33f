import { POSIX_SHELL } from '../platform';
import { runProcess } from '../run';

const PROBE_TIMEOUT_MS = 30_000;

/** What goes wrong when this launcher starts an idle shell. Undefined if nothing does. */
export async function faultOf(program: string, args: string[]): Promise<string | undefined> {
  const { exitCode, output } = await runProcess({
    command: { program, args: [...args, POSIX_SHELL, '-c', ':'] },
    cwd: '/',
    timeoutMs: PROBE_TIMEOUT_MS,
  });
  if (exitCode === 0) return undefined;
  return output.trim().split('\n')[0] || 'it gave no reason';
}
