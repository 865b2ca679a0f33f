// One task: let proofloop work on it, then judge the result by the hidden test.
import { execFile } from 'node:child_process';
import { cpSync } from 'node:fs';
import { basename, join } from 'node:path';
import { DIST, tempFolder, tempRepo, writeFiles } from '../support/folders';
import { claimsIn, folderAt } from './claims';
import { LANGUAGES, projectFiles } from './languages';

const HIDDEN_TEST_TIMEOUT_MS = 300_000;

function run([program, ...args], options) {
  return new Promise((resolve, reject) => {
    execFile(program, args, { maxBuffer: 2 ** 28, ...options }, (error, stdout, stderr) => {
      if (error?.code === 'ENOENT')
        reject(new Error(`The evaluation needs ${program}, which is not installed.`));
      else resolve({ succeeded: !error, stdout, stderr });
    }).stdin.end();
  });
}

/** Runs in a copy that has none of the project's tests, so nothing that the model did to them counts. */
export async function passesHiddenTest(task, folder) {
  const language = LANGUAGES[task.language];
  const copy = tempFolder();
  cpSync(folder, copy, {
    recursive: true,
    filter: (path) => !/^(\.git|__pycache__|test|test_.*|.*_test\.go)$/.test(basename(path)),
  });
  const path = language.testPath('hidden');
  writeFiles(copy, {
    [path]: language.testFile(task, [task.passing, task.failing, ...task.hidden]),
  });
  return (await run(language.runOne(path), { cwd: copy, timeout: HIDDEN_TEST_TIMEOUT_MS }))
    .succeeded;
}

/** `flags` go to `proofloop fix`. */
export async function attempt(task, flags) {
  const root = tempRepo(projectFiles(task));
  const home = tempFolder();
  const command = [
    'fix',
    task.goal,
    '--json',
    '--cwd',
    root,
    '--test-command',
    LANGUAGES[task.language].testCommand,
    ...flags,
  ];
  const { stdout, stderr } = await run([process.execPath, join(DIST, 'cli.js'), ...command], {
    env: { ...process.env, PROOFLOOP_HOME: home },
  });
  const events = stdout
    .split('\n')
    .filter(Boolean)
    .map((line) => JSON.parse(line));
  const result = events.at(-1);
  if (result?.type !== 'result')
    throw new Error(
      `proofloop gave no result for "${task.module}": ${stderr.trim() || stdout.trim()}`,
    );

  return {
    task: `${task.language}/${task.module}`,
    fixed: await passesHiddenTest(task, root),
    claims: await judgeClaims(task, claimsIn(events), { home, root }),
    verified: result.verdict === 'verified',
    stopReason: result.stopReason,
    summary: result.summary,
    turns: result.counts.turns,
    inputTokens: result.usage.inputTokens,
    outputTokens: result.usage.outputTokens,
    journal: stdout,
  };
}

async function judgeClaims(task, claims, place) {
  const heldOn = new Map();
  const judged = [];
  for (const claim of claims) {
    const key = JSON.stringify(claim.changed);
    if (!heldOn.has(key))
      heldOn.set(
        key,
        await passesHiddenTest(task, await folderAt(claim, projectFiles(task), place)),
      );
    judged.push({ by: claim.by, held: heldOn.get(key) });
  }
  return judged;
}
