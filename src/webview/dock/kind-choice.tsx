import type { VNode } from 'preact';
import type { KindView } from '../../protocol';

interface KindChoiceProps {
  kinds: KindView[];
  /** Absent: it is left to the model's plan. */
  chosen: KindView['name'] | undefined;
  onChoose: (name: KindView['name']) => void;
}

/** What the task claims to be, and how that will be measured. */
export function KindChoice({ kinds, chosen, onChoose }: KindChoiceProps): VNode {
  const shown = kinds.find(({ name }) => name === chosen);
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
      <p class="muted">{shown?.promise ?? 'The plan will propose a kind'}</p>
    </div>
  );
}
