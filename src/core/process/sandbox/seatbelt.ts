// The sandbox of macOS, which `sandbox-exec` starts with a profile.
import { type ProcessRequest, type ProcessResult, runProcess } from '../run';
import type { Confinement, ResolvedRule } from './confinement';
import { faultOf } from './probe';

const SANDBOX_EXEC = '/usr/bin/sandbox-exec';

/** Why it does not work on this machine, as inside another sandbox. Undefined if it does. */
export function seatbeltFault(): Promise<string | undefined> {
  const profile = seatbeltProfile({ rules: [], hasNetwork: false, isIsolated: true });
  return faultOf(SANDBOX_EXEC, ['-p', profile]);
}

export function runInSeatbelt(
  confinement: Confinement<ResolvedRule>,
  request: ProcessRequest,
): Promise<ProcessResult> {
  const { scratch } = confinement;
  return runProcess({
    ...request,
    env: scratch ? { ...request.env, TMPDIR: scratch } : request.env,
    launcher: { program: SANDBOX_EXEC, args: ['-p', seatbeltProfile(confinement)] },
  });
}

/** The last line that matches decides, so the rules must be in their order of effect. */
export function seatbeltProfile(confinement: Confinement<ResolvedRule>): string {
  const { rules, hasNetwork, isIsolated, scratch } = confinement;
  const lines = [
    '(version 1)',
    '(allow default)',
    '(deny file-write*)',
    '(allow file-write* (subpath "/dev"))',
    ...rules.flatMap(linesFor),
  ];
  if (scratch) lines.push(...linesFor({ path: scratch, access: 'write', isFolder: true }));
  if (!hasNetwork) lines.push('(deny network*)');
  if (isIsolated) {
    lines.push('(deny signal)', '(allow signal (target same-sandbox))');
    lines.push('(deny appleevent-send)', '(deny lsopen)');
  } else if (!hasNetwork) {
    // Tests may serve themselves. There is no private loopback, so they reach local services too.
    lines.push('(allow network-bind network-inbound (local ip "localhost:*"))');
    lines.push('(allow network-outbound (remote ip "localhost:*"))');
    lines.push('(allow network* (local unix-socket) (remote unix-socket))');
  }
  return lines.join('\n');
}

/** Metadata stays readable, since a path into a hidden folder is resolved through it. */
function linesFor({ path, access, isFolder }: ResolvedRule): string[] {
  const filter = `(${isFolder ? 'subpath' : 'literal'} ${stringLiteral(path)})`;
  return [
    `(${access === 'hidden' ? 'deny' : 'allow'} file-read-data ${filter})`,
    `(${access === 'write' ? 'allow' : 'deny'} file-write* ${filter})`,
  ];
}

function stringLiteral(text: string): string {
  return `"${text.replace(/["\\]/g, '\\$&')}"`;
}
