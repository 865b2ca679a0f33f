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

/** Empty if the system will not say. Linux is asked through /proc: slim containers have no `ps`. */
export async function listProcesses(platform: Platform = process.platform): Promise<ProcessRow[]> {
  const readLines = platform === 'linux' ? linesFromProc : linesFromPs;
  const lines = await readLines().catch(() => []);
  // To signal group 0 or 1 is to signal ourselves, or everyone.
  return lines.map(parseRow).filter(({ group }) => group > 1);
}

function parseRow(line: string): ProcessRow {
  const [pid, state = '', parent, group] = line.trim().split(/\s+/);
  return {
    pid: Number(pid),
    parent: Number(parent),
    group: Number(group),
    isZombie: state.startsWith('Z'),
  };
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

/**
 * That group, and those of its members' descendants.
 * The command leads a session, so none of them holds a process that it did not start.
 */
export function descendantGroups(rows: ProcessRow[], leader: number): number[] {
  const groups = new Set([leader]);
  const family = new Set(rows.filter(({ group }) => group === leader));
  // The loop also visits the members that it adds.
  for (const member of family) {
    groups.add(member.group);
    const children = rows.filter(({ parent }) => parent === member.pid);
    for (const child of children) family.add(child);
  }
  return [...groups];
}
