import type { VNode } from 'preact';
import type { RemarkView } from '../../protocol';
import { FileLink, Fold, Icon, More } from '../kit/controls';
import { Sentence } from '../kit/text';
import { Steps } from './steps';

const ICONS: Record<RemarkView['id'], string> = {
  strength: 'bug',
  opinion: 'organization',
  sandbox: 'shield',
};
const TONES: Record<RemarkView['standing'], string> = {
  weak: 'warning',
  working: 'muted',
  open: 'muted',
  good: 'good',
  settled: 'muted',
};

type PlaceView = NonNullable<RemarkView['places']>['items'][number];

export function RemarkRow({ remark }: { remark: RemarkView }): VNode {
  const { id, standing, title, detail, places, steps } = remark;
  const isWeak = standing === 'weak';
  const summary = (
    <>
      <Icon name={standing === 'working' ? 'loading' : ICONS[id]} tone={TONES[standing]} />
      <span class="grow" title={detail}>
        {title}
      </span>
    </>
  );
  const [first] = places?.items ?? [];
  const preview = isWeak && (
    <>
      {first && <Place {...first} />}
      <div class="buttons">
        <Steps steps={steps} />
        {places && places.total > 1 && <span class="muted">{places.total} weak spots</span>}
      </div>
    </>
  );
  return (
    <li data-remark={id} data-standing={standing}>
      <Fold
        summary={summary}
        tools={!isWeak && <Steps steps={steps} look="links" />}
        preview={preview}
      >
        {places?.items.map((place) => (
          <Place {...place} />
        ))}
        {places && <More of={places} />}
        {isWeak && <Steps steps={steps} />}
        <p class="plain muted">
          <Sentence text={detail} />
        </p>
      </Fold>
    </li>
  );
}

function Place({ file, line, text }: PlaceView): VNode {
  return (
    <p class="place">
      <FileLink path={file} line={line} /> <Sentence text={`${text}.`} />
    </p>
  );
}
