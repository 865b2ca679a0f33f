import type { VNode } from 'preact';
import type { ChangesView, Reply } from '../../protocol';
import { doing, send } from '../host';
import { Button, Fold, Icon, More, once } from '../kit/controls';
import { useReply } from '../kit/fetched';
import { revealed } from '../kit/text';

export function Changes({ changes, busy }: { changes: ChangesView; busy: boolean }): VNode {
  const { files, canKeep, canUndo, redoSteps } = changes;
  const tools = !busy && (
    <div class="tools">
      {canKeep && (
        <Button look="link" onClick={once(() => send({ type: 'keep' }))}>
          Keep all
        </Button>
      )}
      {canUndo && (
        <Button look="link" onClick={once(() => send({ type: 'undo' }))}>
          Undo all
        </Button>
      )}
      {redoSteps > 0 && (
        <Button look="link" onClick={once(doing('redo'))}>
          {redoSteps > 1 ? `Redo (${redoSteps})` : 'Redo'}
        </Button>
      )}
    </div>
  );
  return (
    <Fold
      summary={
        <>
          <strong>Changed files</strong>
          <span class="grow muted">{files.total}</span>
        </>
      }
      tools={tools}
      openAtFirst={!busy}
    >
      <Files changes={changes} busy={busy} />
    </Fold>
  );
}

interface FilesProps {
  changes: ChangesView;
  busy: boolean;
}

function Files({ changes, busy }: FilesProps): VNode {
  const { files, version } = changes;
  const { value: counts } = useReply({ kind: 'line-counts' }, `${version} ${files.total}`);
  if (!files.total) return <p class="muted">The run’s changes were taken back.</p>;
  return (
    <>
      <ul>
        {files.items.map((file) => (
          <File
            key={file.path}
            file={file}
            counts={counts?.find(({ path }) => path === file.path)}
            busy={busy}
          />
        ))}
      </ul>
      <More of={files} />
    </>
  );
}

interface FileProps {
  file: ChangesView['files']['items'][number];
  counts?: Reply<'line-counts'>[number];
  busy: boolean;
}

function File({
  file: { path, change, inReview, hasUnknown, undoable },
  counts,
  busy,
}: FileProps): VNode {
  const folderEnd = path.lastIndexOf('/');
  return (
    <li class="row" data-file={path}>
      <button
        type="button"
        class="row-main"
        title={`Open the diff of ${path}`}
        onClick={() => send({ type: 'open-diff', path })}
      >
        <Icon
          name={`diff-${change === 'deleted' ? 'removed' : change}`}
          tone="muted"
          label={change}
        />
        <span class="grow">
          {revealed(path.slice(folderEnd + 1))}{' '}
          <span class="muted">{revealed(path.slice(0, Math.max(folderEnd, 0)))}</span>
        </span>
        {hasUnknown && (
          <Icon name="question" tone="warning" label="Holds a change of unknown owner" />
        )}
        {counts && (
          <span class="status muted">
            +{counts.added} −{counts.removed}
          </span>
        )}
      </button>
      {inReview && (
        <Button
          look="icon"
          icon="check"
          label={`Keep ${path}`}
          onClick={once(() => send({ type: 'keep', paths: [path] }))}
        />
      )}
      {undoable && (
        <Button
          look="icon"
          icon="discard"
          label={`Undo ${path}`}
          disabled={busy}
          onClick={once(() => send({ type: 'undo', paths: [path] }))}
        />
      )}
    </li>
  );
}
