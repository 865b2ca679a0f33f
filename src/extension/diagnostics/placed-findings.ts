import type { Finding } from '../../core/domain/checks';
import type { RunResult } from '../../core/domain/session';
import type { Place } from '../../core/domain/strength';
import { quoted } from '../../core/util/wording';

export interface PlacedFinding extends Place {
  id: string;
  /** The summary, as it reads beside its line. */
  text: string;
  /** The title of its check. */
  check: string;
  /** What would satisfy the check. Absent where a model can do nothing about it. */
  remedy?: string;
}

/** A finding about a whole file is on its first line. One about no file has no place. */
function placeOf({ location, files: [file] }: Finding): Place | undefined {
  if (location) return location;
  return file ? { file, line: 1 } : undefined;
}

/** Some summaries begin with their place, as the subject of the sentence. */
function besideItsLine(summary: string, { file, line }: Place): string {
  const subject = quoted(`${file}:${line}`);
  return summary.startsWith(subject) ? `This line${summary.slice(subject.length)}` : summary;
}

/** The findings that are not waived, and that point at a file. */
export function placedFindings({ checks }: Pick<RunResult, 'checks'>): PlacedFinding[] {
  return checks.flatMap(({ title, remedy, findings = [] }) =>
    findings.flatMap((finding) => {
      const place = placeOf(finding);
      if (finding.waived || !place) return [];
      const text = besideItsLine(finding.summary, place);
      return [{ ...place, id: finding.id, text, check: title, remedy: remedy?.action }];
    }),
  );
}

/** What the model is told when the user hands it a finding. */
export function mendingMessage({ file, line, text, remedy }: PlacedFinding): string {
  const told = `Mend this finding at ${file}:${line}. ${text}`;
  return remedy ? `${told}\n\n${remedy}` : told;
}
