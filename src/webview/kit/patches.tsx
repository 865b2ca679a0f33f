import type { VNode } from 'preact';
import { useMemo } from 'preact/hooks';
import type { PatchView, Sample, TextSource } from '../../protocol';
import { send } from '../host';
import { Button, Icon } from './controls';
import { revealed } from './text';

const LINE_KINDS: Record<string, string> = {
  '+': 'added',
  '-': 'removed',
  '@': 'range',
  '\\': 'range',
};

interface PatchesProps {
  patches: Sample<PatchView>;
  source: TextSource;
}

/** The notice of what is left out comes first, where it is seen before the user answers. */
export function Patches({ patches, source }: PatchesProps): VNode {
  const isPartial = patches.total > patches.items.length || patches.items.some(({ cut }) => cut);
  return useMemo(
    () => (
      <>
        {isPartial && (
          <p class="flagged">
            <Icon name="warning" tone="warning" />
            <span>
              Only part of this change fits here.{' '}
              <Button look="link" onClick={() => send({ type: 'open-text', source })}>
                Open the whole diff
              </Button>
            </span>
          </p>
        )}
        {patches.items.map((patch) => (
          <Patch {...patch} />
        ))}
      </>
    ),
    [patches],
  );
}

/** In a unified diff, /dev/null stands for the side on which there is no file. */
function noteOn(heading: string[]): string | undefined {
  if (heading.includes('--- /dev/null')) return 'new file';
  if (heading.includes('+++ /dev/null')) return 'deleted';
  return undefined;
}

function Patch({ path, patch, cut }: PatchView): VNode {
  const lines = patch.replace(/\n$/, '').split('\n');
  const firstHunk = lines.findIndex((line) => line.startsWith('@@'));
  const heading = lines.slice(0, Math.max(firstHunk, 0));
  const note = noteOn(heading);
  return (
    <div class="patch" role="group" aria-label={`Changes to ${path}`}>
      <p class="patch-path">
        {revealed(path)} {note && <span class="muted">({note})</span>}
      </p>
      {lines.slice(heading.length).map((line) => (
        <div class={`patch-line ${LINE_KINDS[line.charAt(0)] ?? ''}`}>{revealed(line)}</div>
      ))}
      {cut && <div class="patch-line range">…</div>}
    </div>
  );
}
