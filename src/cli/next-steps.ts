import type { Finding } from '../core/domain/checks';
import type { NextStep } from '../core/domain/result';

/** Any other name would need quoting, which differs from shell to shell. */
const PLAIN_FILE_NAME = /^\w[\w./-]*$/;

export function adviceFor(steps: NextStep[]): string[] {
  return steps.flatMap(({ text }) => text ?? []);
}

/** The commands that take these steps. One `verify` does all of its steps at once. */
export function commandsFor(steps: NextStep[]): string[] {
  const has = (wanted: NextStep['type']): boolean => steps.some(({ type }) => type === wanted);
  const commands: string[] = [];
  const otherKind = steps.find((step) => step.type === 'set-kind');
  if (otherKind) commands.push(`proofloop verify --kind ${otherKind.kind}`);
  if (has('name-base')) commands.push('proofloop check --base REVISION');
  if (has('accept-plan')) {
    commands.push('proofloop resume --accept-plan [--kind KIND] [--scope GLOB]');
    commands.push('proofloop resume --message TEXT');
  }
  if (has('resume')) commands.push('proofloop resume [--message TEXT]');
  if (has('verify') || has('waive') || has('settle')) commands.push(verifyCommand(steps));
  if (has('second-opinion')) commands.push('proofloop resume --second-opinion');
  if (has('read-opinion')) commands.push('proofloop second-opinion');
  if (has('undo')) commands.push('proofloop undo');
  if (has('waive-proof')) commands.push(verifyCommand(steps, '--no-proof'));
  return commands;
}

function verifyCommand(steps: NextStep[], ...more: string[]): string {
  const findings = steps.flatMap((step) => (step.type === 'waive' ? step.findings : []));
  const flags = new Set([...findings.map(flagToWaive), ...more]);
  const offersFresh = steps.some((step) => step.type === 'verify' && step.offerFresh);
  if (offersFresh && flags.size === 0) flags.add('[--fresh]');
  if (steps.some(({ type }) => type === 'settle')) flags.add('--settle done|failed');
  return ['proofloop verify', ...flags].join(' ');
}

function flagToWaive({ id, kind, files: [file = ''] }: Finding): string {
  if (kind === 'preexisting-failure') return '--allow-preexisting';
  if (kind === 'test-change' && PLAIN_FILE_NAME.test(file)) return `--accept-test-change ${file}`;
  return `--waive ${id}`;
}
