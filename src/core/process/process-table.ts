import { execFile } from 'node:child_process';
import { readdir, readFile } from 'node:fs/promises';
import { promisify } from 'node:util';
import type { Platform } from './platform';

export interface ProcessRow {
  pid: number;
  parent: number;
  group: number;
  isZombie: boolean;
}

const PS_TIMEOUT_MS = 1000;

/** Empty if the system will not say. Linux is asked through /proc, since slim containers have no `ps`. */
export async function listProcesses(platform: Platform = process.platform): Promise<ProcessRow[]> {
  const lines = await (platform === 'linux' ? linesFromProc() : linesFromPs()).catch(() => []);
  return lines.flatMap((line) => {
    const [pid, state = '', parent, group] = line.trim().split(/\s+/);
    const row = {
      pid: Number(pid),
      parent: Number(parent),
      group: Number(group),
      isZombie: state.startsWith('Z'),
    };
    // To signal group 0 or 1 is to signal ourselves, or everyone.
    return row.group > 1 ? [row] : [];
  });
}

async function linesFromProc(): Promise<string[]> {
  const pids = (await readdir('/proc')).filter((name) => /^\d+$/.test(name));
  return Promise.all(
    pids.map(async (pid) => {
      // "pid (name) state parent group ...", where the name may hold anything.
      const stat = await readFile(`/proc/${pid}/stat`, 'utf8').catch(() => '');
      return `${pid} ${stat.slice(stat.lastIndexOf(')') + 1)}`;
    }),
  );
}

async function linesFromPs(): Promise<string[]> {
  const columns = ['pid', 'stat', 'ppid', 'pgid'].flatMap((column) => ['-o', `${column}=`]);
  const { stdout } = await promisify(execFile)('/bin/ps', ['-A', ...columns], {
    env: {},
    timeout: PS_TIMEOUT_MS,
  });
  return stdout.split('\n');
}

/** That group, and those of its members' descendants. The command leads a session, so none of them holds a stranger. */
export function descendantGroups(rows: ProcessRow[], leader: number): number[] {
  const family = new Set(rows.filter(({ group }) => group === leader));
  for (const member of family) {
    for (const row of rows) if (row.parent === member.pid) family.add(row);
  }
  return [...new Set([leader, ...[...family].map(({ group }) => group)])];
}
