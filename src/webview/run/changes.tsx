import type { VNode } from 'preact';
import type { ChangesView, Reply } from '../../protocol';
import { doing, send } from '../host';
import { Button, Fold, Icon, More } from '../kit/controls';
import { useReply } from '../kit/fetched';
import { revealed } from '../kit/text';

export function Changes({ changes, busy }: { changes: ChangesView; busy: boolean }): VNode {
  const { files, canKeep, canUndo, canRedo } = changes;
  const tools = !busy && (
    <div class="tools">
      {canKeep && (
        <Button look="link" onClick={() => send({ type: 'keep' })}>
          Keep all
        </Button>
      )}
      {canUndo && (
        <Button look="link" onClick={() => send({ type: 'undo' })}>
          Undo all
        </Button>
      )}
      {canRedo && (
        <Button look="link" onClick={doing('redo')}>
          Redo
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

function File({ file: { path, change, inReview, undoable }, counts, busy }: FileProps): VNode {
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
          disabled={busy}
          onClick={() => send({ type: 'keep', paths: [path] })}
        />
      )}
      {undoable && (
        <Button
          look="icon"
          icon="discard"
          label={`Undo ${path}`}
          disabled={busy}
          onClick={() => send({ type: 'undo', paths: [path] })}
        />
      )}
    </li>
  );
}
