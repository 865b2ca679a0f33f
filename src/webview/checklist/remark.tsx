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

type Places = NonNullable<RemarkView['places']>;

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
  const preview = isWeak && (
    <>
      {places && <PlaceList places={{ ...places, items: places.items.slice(0, 1) }} />}
      <Steps steps={steps} />
    </>
  );
  return (
    <li data-remark={id} data-standing={standing}>
      <Fold
        summary={summary}
        tools={!isWeak && <Steps steps={steps} look="links" />}
        preview={preview}
      >
        {places && <PlaceList places={places} />}
        {isWeak && <Steps steps={steps} />}
        <p class="plain muted">
          <Sentence text={detail} />
        </p>
      </Fold>
    </li>
  );
}

function PlaceList({ places }: { places: Places }): VNode {
  return (
    <div class="places">
      {places.items.map(({ file, line, text }) => (
        <p>
          <FileLink path={file} line={line} /> <Sentence text={`${text}.`} />
        </p>
      ))}
      <More of={places} />
    </div>
  );
}
