import type { VNode } from 'preact';
import type { RunView } from '../../protocol';
import { Fold } from '../kit/controls';

export function Counters({ run: { counters } }: { run: RunView }): VNode {
  const firstTwo = counters
    .slice(0, 2)
    .map(({ label, value }) => `${label.toLowerCase()} ${value}`)
    .join(' · ');
  return (
    <Fold
      summary={
        <>
          <strong>Usage</strong>
          <span class="grow muted">{firstTwo}</span>
        </>
      }
    >
      <dl class="counters">
        {counters.map(({ label, value }) => (
          <>
            <dt class="muted">{label}</dt>
            <dd>{value}</dd>
          </>
        ))}
      </dl>
    </Fold>
  );
}
