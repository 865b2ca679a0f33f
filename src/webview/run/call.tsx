import type { VNode } from 'preact';
import type { CallView } from '../../protocol';
import { FileLink, Fold, Icon, OpenText } from '../kit/controls';
import { Fetched } from '../kit/fetched';
import { ModelWords } from '../kit/model-words';
import { Patches } from '../kit/patches';
import { revealed, Sentence, Verbatim } from '../kit/text';

const TOOL_ICONS = new Map(
  Object.entries({
    read_file: 'file',
    list_files: 'list-tree',
    search: 'search',
    edit_file: 'edit',
    apply_diff: 'edit',
    write_file: 'new-file',
    move_file: 'edit',
    delete_file: 'trash',
    run_tests: 'beaker',
    run_command: 'terminal',
    run_sandboxed: 'terminal',
    update_notes: 'note',
    ask_user: 'question',
    delegate: 'organization',
    propose_plan: 'list-ordered',
    finish: 'checklist',
  }),
);

/** A call that went well has no mark. */
const MARKS: Partial<Record<CallView['status'], { name: string; tone: string; label: string }>> = {
  queued: { name: 'ellipsis', tone: 'muted', label: 'not finished' },
  pending: { name: 'loading', tone: 'muted', label: 'running' },
  'not-run': { name: 'circle-slash', tone: 'muted', label: 'not run' },
  failed: { name: 'close', tone: 'bad', label: 'failed' },
  unknown: { name: 'question', tone: 'warning', label: 'outcome unknown' },
};

export function Call({ call: { id, tool, verb, subject, status } }: { call: CallView }): VNode {
  const isRejection = tool === 'finish' && status === 'failed';
  const mark = MARKS[status];
  const summary = (
    <>
      <Icon name={TOOL_ICONS.get(tool) ?? 'tools'} tone="muted" />
      <span class="grow" title={subject}>
        {isRejection ? 'Finish not accepted' : verb} <span class="muted">{revealed(subject)}</span>
      </span>
      {mark && <Icon {...mark} />}
    </>
  );
  return (
    <Fold summary={summary}>
      <Fetched request={{ kind: 'call', id }} version={status}>
        {({ proposal, arguments: given, patches, output, file }) => (
          <>
            {proposal?.modelSays && <ModelWords text={proposal.modelSays} />}
            {proposal?.answer && (
              <p class="plain">
                <Sentence text={proposal.answer} />
              </p>
            )}
            {file ? (
              <p>
                <FileLink {...file} />
              </p>
            ) : (
              given.map(({ label, text }) => <Argument label={label} text={text} />)
            )}
            <Patches patches={patches} source={{ of: 'call', id }} />
            {output && <Verbatim text={output} label="Result" />}
            <OpenText source={{ of: 'call', id }}>Open in an editor</OpenText>
          </>
        )}
      </Fetched>
    </Fold>
  );
}

function Argument({ label, text }: { label: string; text: string }): VNode {
  if (text.length < 120 && !text.includes('\n')) {
    return (
      <p>
        <span class="muted">{label}</span> <code>{revealed(text)}</code>
      </p>
    );
  }
  return (
    <>
      <p class="muted">{label}</p>
      <Verbatim text={revealed(text)} label={label} />
    </>
  );
}
