import type { VNode } from 'preact';
import type { Tone } from '../../protocol';
import { Icon } from './controls';

const LOOKS: Record<Tone, { name: string; tone: string }> = {
  verified: { name: 'verified-filled', tone: 'good' },
  waived: { name: 'verified', tone: 'warning' },
  stale: { name: 'history', tone: 'warning' },
  unverified: { name: 'error', tone: 'bad' },
  neutral: { name: 'circle-large-outline', tone: 'muted' },
  working: { name: 'loading', tone: 'info' },
  waiting: { name: 'bell-dot', tone: 'info' },
};

export function VerdictIcon({ tone }: { tone: Tone }): VNode {
  return <Icon {...LOOKS[tone]} />;
}
