// What the box offers for a new task alone.
import type { VNode } from 'preact';
import type { KindView } from '../../protocol';
import { doing, type Draft } from '../host';
import { Button } from '../kit/controls';
import { type ChangeDraft, NO_OPTIONS } from './draft';
import { KindChoice } from './kind-choice';
import { Options } from './task-options';

interface TaskChoicesProps {
  draft: Draft;
  change: ChangeDraft;
  kinds: KindView[];
  wantsOpinion: boolean;
}

export function TaskChoices({ draft, change, kinds, wantsOpinion }: TaskChoicesProps): VNode {
  const { kind, plan = false, options } = draft;
  const takesOpinion = kinds.find(({ name }) => name === kind)?.takesOpinion ?? true;
  return (
    <>
      <KindChoice
        kinds={kinds}
        chosen={kind ?? (plan ? undefined : kinds[0]?.name)}
        onChoose={(name) => change({ kind: name })}
      />
      <label class="row plan-first" title="The model only reads, until you accept its plan.">
        <input
          type="checkbox"
          checked={plan}
          onChange={(event) => change({ plan: event.currentTarget.checked })}
        />
        Plan first
      </label>
      {options && (
        <Options
          options={options}
          opinionByDefault={takesOpinion ? wantsOpinion : undefined}
          onChange={(chosen) => change({ options: chosen })}
        />
      )}
    </>
  );
}

interface TaskToolsProps {
  draft: Draft;
  change: ChangeDraft;
  model: string | null;
}

export function TaskTools({ draft, change, model }: TaskToolsProps): VNode {
  return (
    <>
      <Button
        look="icon"
        label={`Model: ${model ?? 'choose a model'}`}
        icon="hubot"
        onClick={doing('chooseModel')}
      >
        <span class="grow">{model ?? 'Choose a model'}</span>
      </Button>
      {!draft.options && (
        <Button look="icon" icon="settings" onClick={() => change({ options: NO_OPTIONS })}>
          Options
        </Button>
      )}
    </>
  );
}
