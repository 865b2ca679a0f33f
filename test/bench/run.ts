// Usage: npm run bench [-- NAME...]. Prints a Markdown table. A missed target is marked, and is no failure.
import { statSync } from 'node:fs';
import { cpus, totalmem } from 'node:os';
import { packageExtension } from '../e2e/support/vsix';
import { cacheBenchmark } from './cache';
import { monorepoBenchmark, pytestBenchmark, vitestBenchmark } from './check';
import { largeRepositoryBenchmark } from './large-repository';
import { longRunBenchmark } from './long-run';
import type { Figure } from './measure';
import { panelBenchmark } from './panel';
import { strengthBenchmark } from './strength';
import { verdictBenchmark } from './verdict';

const BENCHMARKS: Record<string, () => Promise<Figure[]>> = {
  '10k': () => largeRepositoryBenchmark(10_000),
  '100k': () => largeRepositoryBenchmark(100_000),
  long: longRunBenchmark,
  cache: cacheBenchmark,
  verdict: verdictBenchmark,
  strength: strengthBenchmark,
  vitest: vitestBenchmark,
  pytest: pytestBenchmark,
  monorepo: monorepoBenchmark,
  vsix: async () => [
    {
      name: 'The VSIX',
      value: statSync((await packageExtension()).vsix).size / 1e6,
      unit: 'MB',
      target: 2.5,
    },
  ],
  panel: panelBenchmark,
};

function goalOf({ value, unit, target, least }: Figure) {
  if (least !== undefined) return `at least ${least} ${unit}${value < least ? ' (missed)' : ''}`;
  return target === undefined ? '' : `${target} ${unit}${value > target ? ' (missed)' : ''}`;
}

function row(figure: Figure) {
  const { name, value, unit, basis = '' } = figure;
  return `| ${name} | ${value.toFixed(value < 20 ? 2 : 0)} ${unit} | ${goalOf(figure)} | ${basis} |`;
}

async function main(names) {
  // Reading them makes every start of Node slower, which would flatter the ratios.
  delete process.env.NODE_EXTRA_CA_CERTS;
  const unknown = names.find((name) => !(name in BENCHMARKS));
  if (unknown)
    throw new Error(
      `There is no benchmark "${unknown}". There are: ${Object.keys(BENCHMARKS).join(', ')}.`,
    );
  console.log(
    `${cpus().length} × ${cpus()[0]?.model}, ${Math.round(totalmem() / 2 ** 30)} GiB, ${process.platform}, Node ${process.version}\n`,
  );
  console.log('| What | Measured | Target | Basis |\n|---|--:|--:|---|');
  for (const name of names.length > 0 ? names : Object.keys(BENCHMARKS)) {
    for (const figure of await BENCHMARKS[name]()) console.log(row(figure));
  }
}

main(process.argv.slice(2)).then(
  () => process.exit(0),
  (error) => {
    console.error(error);
    process.exit(1);
  },
);
