import type { VNode } from 'preact';
import { useMemo } from 'preact/hooks';
import { type CheckView, STATUS_WORDS } from '../../protocol';
import { send } from '../host';
import { Button, FileLink, Fold, Icon, More } from '../kit/controls';
import { Sentence } from '../kit/text';
import { EvidenceRun, Tests } from './evidence';

/** Each status has a shape of its own, besides its colour and its word. */
const ICONS: Record<CheckView['status'], { name: string; tone: string }> = {
  pass: { name: 'pass-filled', tone: 'good' },
  fail: { name: 'error', tone: 'bad' },
  stale: { name: 'history', tone: 'warning' },
  pending: { name: 'circle-large-outline', tone: 'muted' },
  unavailable: { name: 'circle-slash', tone: 'muted' },
  waived: { name: 'warning', tone: 'warning' },
};

export function Checklist({ checks, busy }: { checks: CheckView[]; busy: boolean }): VNode {
  return useMemo(
    () => (
      <section class="checklist" aria-label="Checklist">
        <ul>
          {checks.map((check) => (
            <CheckRow key={check.id} check={check} busy={busy} />
          ))}
        </ul>
      </section>
    ),
    [checks, busy],
  );
}

function CheckRow({ check, busy }: { check: CheckView; busy: boolean }): VNode {
  const summary = (
    <>
      <Icon {...ICONS[check.status]} />
      <span class="grow" title={check.detail}>
        <Sentence text={check.title} />
      </span>
      <span class={`status ${check.status === 'fail' ? 'strong' : 'muted'}`}>
        {STATUS_WORDS[check.status]}
      </span>
    </>
  );
  return (
    <li data-check={check.id} data-status={check.status}>
      <Fold summary={summary}>
        <p class="plain">
          <Sentence text={check.detail} />
        </p>
        {check.findings.items.map((finding) => (
          <Finding key={finding.id} finding={finding} busy={busy} />
        ))}
        <More of={check.findings} />
        <Tests tests={check.tests} busy={busy} />
        {check.evidence.map((evidence, index) => (
          <EvidenceRun check={check.id} index={index} evidence={evidence} busy={busy} />
        ))}
      </Fold>
    </li>
  );
}

interface FindingProps {
  finding: CheckView['findings']['items'][number];
  busy: boolean;
}

function Finding({ finding, busy }: FindingProps): VNode {
  const { id, summary, files, location, waived } = finding;
  return (
    <div class="finding">
      <p class="plain">
        <Sentence text={summary} />
      </p>
      <div class="buttons">
        {waived ? (
          <span class="flagged">
            <Icon name="warning" tone="warning" />
            Waived by you
          </span>
        ) : (
          <Button
            label={`Waive: ${summary}`}
            disabled={busy}
            onClick={() => send({ type: 'waive', finding: id })}
          >
            Waive
          </Button>
        )}
        {location && <FileLink path={location.file} line={location.line} />}
        {files.map((path) => (
          <Button look="link" onClick={() => send({ type: 'open-diff', path })}>
            Diff of {path}
          </Button>
        ))}
      </div>
    </div>
  );
}
