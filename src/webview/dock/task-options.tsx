import type { VNode } from 'preact';
import type { TaskOptions } from './draft';

/** Options that come back with a draft must not take the focus from an editor. */
function focusOnMount(input: HTMLInputElement | null): void {
  if (document.hasFocus()) input?.focus();
}

interface OptionsProps {
  options: TaskOptions;
  /** Absent where the kind of change can have no second opinion. */
  opinionByDefault?: boolean;
  onChange: (options: TaskOptions) => void;
}

export function Options({ options, opinionByDefault, onChange }: OptionsProps): VNode {
  return (
    <div class="options">
      <label class="row">
        Scope
        <input
          ref={focusOnMount}
          placeholder="Any file, or: src/**, lib"
          value={options.scope}
          onInput={(event) => onChange({ ...options, scope: event.currentTarget.value })}
        />
      </label>
      <label class="row">
        <input
          type="checkbox"
          checked={options.noProof}
          onChange={(event) => onChange({ ...options, noProof: event.currentTarget.checked })}
        />
        No test can show this
      </label>
      {opinionByDefault !== undefined && (
        <label class="row" title="A second model writes tests from the task alone.">
          <input
            type="checkbox"
            checked={options.secondOpinion ?? opinionByDefault}
            onChange={(event) =>
              onChange({ ...options, secondOpinion: event.currentTarget.checked })
            }
          />
          Get a second opinion
        </label>
      )}
    </div>
  );
}
