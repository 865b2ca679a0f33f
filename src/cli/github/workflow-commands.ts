// What GitHub's runner reads from a step: commands in its log, and lines in its files.
import { type Check, isMet } from '../../core/domain/checks';
import type { NextStep, RunResult } from '../../core/domain/result';
import { weakSpots } from '../../core/session';
import { printableName, printableText, shortened } from '../../core/util/wording';

const LONGEST_MESSAGE = 2000;
/** GitHub drops what a step gives beyond this, for each level. */
const SHOWN_OF_A_LEVEL = 10;
const LEVELS = ['error', 'warning', 'notice'] as const;

export interface Annotation {
  level: (typeof LEVELS)[number];
  title: string;
  message: string;
  file?: string;
  line?: number;
}

/** Those that GitHub will show. `prefix` is the way from the repository's top to the workspace. */
export function annotationsOf(result: RunResult, prefix: string): Annotation[] {
  const { checks, strength, nextSteps } = result;
  const untested = (strength ? weakSpots(strength) : []).map(
    ({ file, line, text }): Annotation => ({
      level: 'warning',
      title: 'proofloop: untested',
      message: `${text}.`,
      file,
      line,
    }),
  );
  const all = [
    ...checks.flatMap(annotationsOfCheck),
    ...untested,
    ...nextSteps.flatMap(offerOfKind),
  ].map((annotation) => ({
    ...annotation,
    file: annotation.file && prefix + annotation.file,
  }));
  return LEVELS.flatMap((wanted) =>
    all.filter(({ level }) => level === wanted).slice(0, SHOWN_OF_A_LEVEL),
  );
}

function annotationsOfCheck(check: Check): Annotation[] {
  const { id, status, detail, remedy, findings = [] } = check;
  const title = `proofloop: ${id}`;
  const annotations = findings.map(
    ({ id: findingId, summary, location, files, waived }): Annotation => ({
      level: waived ? 'notice' : 'error',
      title,
      message: waived ? `Waived: ${summary}` : `${summary}\nTo accept it: --waive ${findingId}`,
      file: location?.file ?? files[0],
      line: location?.line,
    }),
  );
  const isExplained =
    isMet(check) || status === 'pending' || findings.some(({ waived }) => !waived);
  if (isExplained) return annotations;
  const message = remedy?.failures ? `${detail}\n${remedy.failures}` : detail;
  return [{ level: 'error', title, message }, ...annotations];
}

function offerOfKind(step: NextStep): Annotation[] {
  if (step.type !== 'set-kind') return [];
  const message = `If the change is of the kind "${step.kind}", give the action "kind: ${step.kind}".`;
  return [{ level: 'notice', title: 'proofloop: kind', message }];
}

/** One line, whatever the branch has put into the names and the text. */
export function annotationCommand({ level, title, message, file, line }: Annotation): string {
  const properties = Object.entries({ file, line, title })
    .filter(([, value]) => value !== undefined)
    .map(([name, value]) => `${name}=${escapeProperty(String(value))}`);
  const text = printableText(shortened(message, LONGEST_MESSAGE));
  return `::${level} ${properties.join(',')}::${escapeData(text)}`;
}

export function outputLines(outputs: Record<string, string>): string {
  return Object.entries(outputs)
    .map(([name, value]) => `${name}=${printableName(value)}\n`)
    .join('');
}

function escapeData(text: string): string {
  return text.replace(/[%\r\n]/g, encodeURIComponent);
}

function escapeProperty(text: string): string {
  return printableName(text).replace(/[%:,]/g, encodeURIComponent);
}
