// Launch, turns and memory in a repository of many files.
import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { git, tempFolder } from '../support/folders';
import { assertVerified, Project } from '../support/project';
import { blocked, done, edit, FAILING, fix, manifest, read } from '../support/sample-project';
import { startScriptedModel } from '../support/scripted-model';
import { clocked, duration, type Figure, gaps, median, ratio, timedFix, timeOf } from './measure';

const LAUNCHES = 7;
const ROUNDS = 3;
const TURNS = 40;

const pathOf = (index) => `lib/part${Math.floor(index / 100)}/module${index}.js`;
const textOf = (index) =>
  `// Module ${index}.\n${'exports.unchanged = true;\n'.repeat(10)}exports.value = 'old';\n`;

async function largeProject(count) {
  const files = Object.fromEntries(
    Array.from({ length: count }, (_, index) => [pathOf(index), textOf(index)]),
  );
  const project = new Project({
    ...FAILING,
    'package.json': manifest('node --test test/cart.test.js'),
    ...files,
  });
  git(project.root, 'repack', '-adq');
  // Until its index is older than the files' second, git reads each of them again.
  await sleep(2000);
  git(project.root, 'status');
  return project;
}

async function launch(project, size): Promise<Figure> {
  const [node, status, ours] = [[], [], []];
  for (let round = 0; round < LAUNCHES; round++) {
    node.push(await timeOf(process.execPath, ['-e', '0'], project.root));
    status.push(await timeOf('git', ['status', '--porcelain'], project.root));
    project.home = tempFolder();
    ours.push((await timedFix(project, [blocked])).askedAt[0]);
  }
  const basis = `${duration(median(ours))} against 10 × ${duration(median(node))} + 3 × ${duration(median(status))}`;
  return {
    ...ratio(
      `Launch to first request, ${size}`,
      median(ours),
      10 * median(node) + 3 * median(status),
      1,
    ),
    basis,
  };
}

async function bareTurns(project, steps, firstRequest) {
  const { script, askedAt } = clocked(steps);
  const server = await startScriptedModel(script);
  const folder = tempFolder();
  writeFileSync(join(folder, 'request.json'), JSON.stringify(firstRequest));
  await timeOf(
    process.execPath,
    [
      join(__dirname, 'bare-loop.mjs'),
      server.url,
      join(folder, 'request.json'),
      join(folder, 'journal'),
    ],
    project.root,
  );
  server.close();
  return gaps(askedAt);
}

/** Each run has a new store, so its baseline is being copied and tested in the background meanwhile. */
async function turn(project, name, stepFor, target): Promise<Figure> {
  const steps = [...Array.from({ length: TURNS }, (_, index) => stepFor(pathOf(index))), blocked];
  const [ours, bare] = [[], []];
  for (let round = 0; round < ROUNDS; round++) {
    project.home = tempFolder();
    const run = await timedFix(project, steps);
    assert.equal(run.result.counts.turns, TURNS + 1);
    ours.push(...gaps(run.askedAt));
    git(project.root, 'checkout', '--', '.');
    bare.push(...(await bareTurns(project, steps, run.requests[0].body)));
    git(project.root, 'checkout', '--', '.');
  }
  return ratio(name, median(ours), median(bare), target);
}

export async function largeRepositoryBenchmark(count): Promise<Figure[]> {
  const project = await largeProject(count);
  const size = `${count.toLocaleString('en')} files`;
  const figures = [
    await launch(project, size),
    await turn(project, `A read turn, ${size}`, read, 3),
    await turn(project, `An edit turn, ${size}`, (path) => edit(path, "'old'", "'new'"), 5),
  ];
  const whole = await timedFix(project, [fix, done]);
  assertVerified(whole.result);
  return [
    ...figures,
    {
      name: `Peak memory of a verified fix, ${size}`,
      value: whole.peakMiB,
      unit: 'MiB',
      target: 180,
      basis: `the whole run took ${duration(whole.endedAt)}`,
    },
  ];
}
