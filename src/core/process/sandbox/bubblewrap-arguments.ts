import type { Confinement, ResolvedRule } from './confinement';

/** Where the scratch folder appears. It is short, since the path of a Unix socket must be. */
const SCRATCH_MOUNT = '/tmp/proofloop-scratch';

/** Root keeps its rights over files, and loses those with which it could undo a mount. */
const ROOT_CAPABILITIES = ['CAP_DAC_OVERRIDE', 'CAP_FOWNER', 'CAP_CHOWN', 'CAP_NET_BIND_SERVICE'];

export interface BubblewrapSetup {
  cwd: string;
  /** Is shown in place of each hidden file. */
  emptyFile: string;
  hasOverlays: boolean;
  isRoot: boolean;
}

/** The rules must be in their order of effect. */
export function bubblewrapArguments(
  { rules, hasNetwork, isIsolated, scratch }: Confinement<ResolvedRule>,
  setup: BubblewrapSetup,
): string[] {
  const args = ['--ro-bind', '/', '/', '--dev', '/dev', '--cap-drop', 'ALL'];
  if (setup.isRoot) args.push(...ROOT_CAPABILITIES.flatMap((name) => ['--cap-add', name]));
  if (!hasNetwork) args.push('--unshare-net');
  if (isIsolated) args.push('--unshare-pid', '--unshare-ipc', '--die-with-parent');
  if (isIsolated) args.push('--proc', '/proc', '--remount-ro', '/proc');
  args.push(...rules.flatMap((rule) => mountFor(rule, setup)));
  if (scratch) args.push('--bind', scratch, SCRATCH_MOUNT, '--setenv', 'TMPDIR', SCRATCH_MOUNT);
  return [...args, '--chdir', setup.cwd, '--'];
}

function mountFor({ path, access, isFolder }: ResolvedRule, setup: BubblewrapSetup): string[] {
  if (access === 'write') return ['--bind', path, path];
  if (access === 'hidden') {
    return isFolder ? ['--tmpfs', path] : ['--ro-bind', setup.emptyFile, path];
  }
  const isOverlay = access === 'discard' && isFolder && setup.hasOverlays;
  return isOverlay ? ['--overlay-src', path, '--tmp-overlay', path] : ['--ro-bind', path, path];
}
