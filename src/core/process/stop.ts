import { execFile } from 'node:child_process';
import { setTimeout as sleep } from 'node:timers/promises';
import { childEnvironment } from './environment';
import { treeKillCommand } from './platform';
import { descendantGroups, listProcesses } from './process-table';

/** The waits between TERM and KILL, a second in all. */
const GRACE_STEPS_MS = [10, 40, 100, 150, 300, 400];
const TREE_KILL_MS = 5000;

/** Ends a running command, with descendants that moved to their own groups, as under `timeout`. */
export async function stopRunning(pid: number): Promise<void> {
  if (process.platform === 'win32') return killTree(pid);
  await endGroups(descendantGroups(await listProcesses(), pid));
}

/** Ends what a finished command left in its group. A daemon that has left the group stays. */
export async function stopLeftovers(pid: number): Promise<void> {
  // On Windows the id may belong to another process by now.
  if (process.platform !== 'win32') await endGroups([pid]);
}

async function endGroups(groups: number[]): Promise<void> {
  let alive = groups.filter((group) => signalGroup(group, 'SIGTERM'));
  for (const step of GRACE_STEPS_MS) {
    if (alive.length === 0) return;
    await sleep(step);
    alive = alive.filter((group) => signalGroup(group, 0));
    if (alive.length > 0 && (await holdOnlyZombies(alive))) break;
  }
  for (const group of alive) signalGroup(group, 'SIGKILL');
}

/** In a container, an orphan that has exited may never be collected, and its group lives on. */
async function holdOnlyZombies(groups: number[]): Promise<boolean> {
  const members = (await listProcesses()).filter(({ group }) => groups.includes(group));
  return members.length > 0 && members.every(({ isZombie }) => isZombie);
}

/** False when the group is gone, or out of our reach. */
function signalGroup(group: number, signal: NodeJS.Signals | 0): boolean {
  try {
    return process.kill(-group, signal);
  } catch {
    return false;
  }
}

function killTree(pid: number): Promise<void> {
  const { program, args } = treeKillCommand(pid, process.env);
  const options = { env: childEnvironment(), timeout: TREE_KILL_MS, windowsHide: true };
  return new Promise((resolve) => {
    execFile(program, args, options, () => resolve());
  });
}
