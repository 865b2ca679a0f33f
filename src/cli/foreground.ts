import { execFile } from 'node:child_process';
import { readFile } from 'node:fs/promises';
import { promisify } from 'node:util';

/**
 * Whether the keyboard is ours. A job that reads it from the background, as after `&` or under
 * `timeout`, is stopped by the system.
 */
export async function isInForeground(): Promise<boolean> {
  if (process.platform === 'win32') return true;
  const readGroups = process.platform === 'linux' ? groupsFromProc : groupsFromPs;
  const [own, foreground] = await readGroups().catch(() => []);
  return own !== undefined && own === foreground;
}

async function groupsFromProc(): Promise<(string | undefined)[]> {
  // "pid (name) state parent group session terminal foreground ...", where a name holds anything.
  const stat = await readFile('/proc/self/stat', 'utf8');
  const [, , group, , , foreground] = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
  return [group, foreground];
}

async function groupsFromPs(): Promise<string[]> {
  const args = ['-o', 'pgid=', '-o', 'tpgid=', '-p', String(process.pid)];
  const { stdout } = await promisify(execFile)('/bin/ps', args, { env: {} });
  return stdout.trim().split(/\s+/);
}
