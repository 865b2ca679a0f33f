// Where faults can go in a change, and which tests could notice each.
import type { MarkRun } from '../domain/changed-code';
import type { FileVersion, SnapshotId } from '../domain/files';
import type { Place } from '../domain/strength';
import { hunksBetween } from '../edits';
import { type ReadChange, readChanges } from '../evidence/rewriting/changed-code';
import { textOf } from '../evidence/texts';
import { findFaults, type PossibleFault } from '../syntax/faults';
import type { Workspace } from '../workspace';

const BESIDE_PRODUCT =
  /(^|\/)((bench(es|marks?)?|_?examples?|docs?)\/|(setup\.py|noxfile\.py|build\.rs|[^/]+\.config\.[cm]?[jt]s)$)/;
const IN_PRODUCT = /(^|\/)(src|lib|app|internal|pkg)\//;

/** A changed statement. Without a mark, nothing tells whether it runs. */
export type MarkedPlace = Place & { mark?: number };

export interface Candidate extends MarkedPlace, Omit<PossibleFault, 'part'> {
  /** Of its file, without the fault. */
  text: string;
  version: FileVersion | null;
}

export interface Candidates {
  statements: MarkedPlace[];
  /** Every line has its first fault before any has its second, in case the time runs out. */
  faults: Candidate[];
  /** Changed code in a language that takes no faults. */
  unread: string[];
}

export async function candidatesIn(
  workspace: Workspace,
  since: SnapshotId,
  snapshot: SnapshotId,
): Promise<Candidates> {
  const all = await readChanges(workspace, since, snapshot);
  const changes = all.filter(({ change }) => !isBesideProduct(change.path));
  const faults: Candidate[] = [];
  for (const change of changes) faults.push(...(await faultsIn(workspace, change)));
  return {
    statements: changes.flatMap(({ change, code }) =>
      (code?.statements ?? [])
        .filter(({ isRemoval }) => !isRemoval)
        .map(({ line, mark }) => ({ file: change.path, line, mark })),
    ),
    faults: lineByLine(faults),
    unread: changes
      .filter(({ form, change }) => form === 'unread' && change.after)
      .map(({ change }) => change.path),
  };
}

/** Nobody expects a test to run a benchmark, an example or the settings of a tool. */
export function isBesideProduct(path: string): boolean {
  const match = BESIDE_PRODUCT.exec(path);
  return match !== null && !IN_PRODUCT.test(path.slice(0, match.index + 1));
}

async function faultsIn(workspace: Workspace, { change, code }: ReadChange): Promise<Candidate[]> {
  if (!code) return [];
  const { outline, text, marks } = code;
  const hunks = hunksBetween((await textOf(workspace, change.before)) ?? '', text);
  const lines = hunks.flatMap(({ newStart, newLines }) =>
    newLines.map((_line, index) => newStart + index),
  );
  const found = findFaults(outline, { parts: new Set(marks.keys()), lines: new Set(lines) });
  return found.map(({ part, ...fault }) => ({
    ...fault,
    mark: marks.get(part),
    text,
    version: change.after,
  }));
}

function lineByLine(faults: Candidate[]): Candidate[] {
  const counts = new Map<string, number>();
  const ranked = faults.map((fault) => {
    const rank = counts.get(placeKey(fault)) ?? 0;
    counts.set(placeKey(fault), rank + 1);
    return { fault, rank };
  });
  return ranked.sort((a, b) => a.rank - b.rank).map(({ fault }) => fault);
}

function placeKey({ file, line }: Place): string {
  return `${line} ${file}`;
}

/** What a marked run of the suite has shown. */
export class Reach {
  readonly #runs: Map<string, MarkRun>;

  /** Without marks, any test may run anything. */
  constructor(private readonly marksRun: MarkRun[] | undefined) {
    this.#runs = new Map(marksRun?.map((run) => [`${run.mark} ${run.file}`, run]));
  }

  isUnrun({ file, mark }: MarkedPlace): boolean {
    return this.marksRun !== undefined && mark !== undefined && !this.#runs.has(`${mark} ${file}`);
  }

  /** One for each line. */
  unrunAmong(statements: MarkedPlace[]): Place[] {
    const unrun = statements.filter((statement) => this.isUnrun(statement));
    const byLine = new Map(
      unrun.map(({ file, line }) => [placeKey({ file, line }), { file, line }]),
    );
    return [...byLine.values()];
  }

  testsThatMayRun<Test extends { file: string }>(
    { file, mark }: MarkedPlace,
    tests: Test[],
  ): Test[] {
    const testFiles = this.#runs.get(`${mark} ${file}`)?.testFiles;
    return testFiles ? tests.filter((test) => testFiles.includes(test.file)) : tests;
  }
}
