import type { VNode } from 'preact';
import type { KindView } from '../../protocol';

interface KindChoiceProps {
  kinds: KindView[];
  /** Absent: the first. */
  chosen: KindView['name'] | undefined;
  onChoose: (name: KindView['name']) => void;
}

/** What the task claims to be, and how that will be measured. */
export function KindChoice({ kinds, chosen, onChoose }: KindChoiceProps): VNode {
  const shown = kinds.find(({ name }) => name === chosen) ?? kinds[0];
  return (
    <div class="kinds">
      <div role="radiogroup" aria-label="Kind of change">
        {kinds.map((kind) => (
          <label title={kind.promise}>
            <input
              type="radio"
              name="kind"
              checked={kind === shown}
              onChange={() => onChoose(kind.name)}
            />
            {kind.name}
          </label>
        ))}
      </div>
      <p class="muted">{shown?.promise}</p>
    </div>
  );
}
