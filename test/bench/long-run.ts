// 500 turns against 50, in a context window that both fill.
import assert from 'node:assert/strict';
import { statSync } from 'node:fs';
import { Project } from '../support/project';
import { blocked, read, UNCOVERED } from '../support/sample-project';
import { type Figure, median, ratio, timedFix } from './measure';

const PAGE = 30;
const ROUNDS = 3;
const BOOK = Array.from(
  { length: 500 * PAGE },
  (_, index) => `This is line ${index} of a long file.\n`,
).join('');

async function runOf(turns) {
  const project = new Project({ ...UNCOVERED, 'book.txt': BOOK });
  const pages = Array.from({ length: turns - 1 }, (_, index) =>
    read('book.txt', { start_line: index * PAGE + 1, end_line: (index + 1) * PAGE }),
  );
  const { result, endedAt, peakMiB } = await timedFix(
    project,
    [...pages, blocked],
    ['--context-window', '12000'],
  );
  assert.equal(result.counts.turns, turns);
  return { time: endedAt, peakMiB, journal: statSync(project.journals()[0]).size };
}

export async function longRunBenchmark(): Promise<Figure[]> {
  const rounds = [];
  for (let round = 0; round < ROUNDS; round++) rounds.push([await runOf(500), await runOf(50)]);
  const [long, short] = [0, 1].map(
    (index) => (field) => median(rounds.map((runs) => runs[index][field])),
  );
  const size = (bytes) => `${Math.round(bytes / 1024)} KiB`;
  return [
    ratio('Time of 500 turns against 50', long('time'), short('time'), 12),
    {
      ...ratio('Journal of 500 turns against 50', long('journal'), short('journal'), 12),
      basis: `${size(long('journal'))} against ${size(short('journal'))}`,
    },
    { name: 'Peak memory of 500 turns', value: long('peakMiB'), unit: 'MiB', target: 180 },
  ];
}
