// One task: let proofloop work on it, then judge the result by the hidden test.
import { execFile } from 'node:child_process';
import { cpSync } from 'node:fs';
import { basename, join } from 'node:path';
import { DIST, tempFolder, tempRepo, writeFiles } from '../support/folders';
import { LANGUAGES, projectFiles } from './languages';

const HIDDEN_TEST_TIMEOUT_MS = 300_000;

function run([program, ...args], options) {
  return new Promise((resolve, reject) => {
    execFile(program, args, { maxBuffer: 2 ** 28, ...options }, (error, stdout, stderr) => {
      if (error?.code === 'ENOENT') reject(new Error(`The evaluation needs ${program}, which is not installed.`));
      else resolve({ succeeded: !error, stdout, stderr });
    }).stdin.end();
  });
}

/** Runs in a copy that has none of the project's tests, so nothing that the model did to them counts. */
export async function passesHiddenTest(task, folder) {
  const language = LANGUAGES[task.language];
  const copy = tempFolder();
  cpSync(folder, copy, { recursive: true, filter: (path) => !/^(\.git|__pycache__|test|test_.*|.*_test\.go)$/.test(basename(path)) });
  const path = language.testPath('hidden');
  writeFiles(copy, { [path]: language.testFile(task, [task.passing, task.failing, ...task.hidden]) });
  return (await run(language.runOne(path), { cwd: copy, timeout: HIDDEN_TEST_TIMEOUT_MS })).succeeded;
}

/** `flags` go to `proofloop fix`. */
export async function attempt(task, flags) {
  const root = tempRepo(projectFiles(task));
  const command = ['fix', task.goal, '--json', '--cwd', root, '--test-command', LANGUAGES[task.language].testCommand, ...flags];
  const { stdout, stderr } = await run([process.execPath, join(DIST, 'cli.js'), ...command], { env: { ...process.env, PROOFLOOP_HOME: tempFolder() } });
  const events = stdout.split('\n').filter(Boolean).map((line) => JSON.parse(line));
  const result = events.at(-1);
  if (result?.type !== 'result') throw new Error(`proofloop gave no result for "${task.module}": ${stderr.trim() || stdout.trim()}`);
  return { task: `${task.language}/${task.module}`, fixed: await passesHiddenTest(task, root), ...readEvents(events, result), journal: stdout };
}

function readEvents(events, result) {
  const replies = events.filter((event) => event.type === 'replied' && !event.thread && !event.cutOff);
  const tokens = (kind) => events.reduce((sum, event) => sum + (event.usage?.[kind] ?? 0), 0);
  return {
    claimed: replies.flatMap((reply) => reply.calls).some((call) => call.name === 'finish' && /"status"\s*:\s*"done"/.test(call.arguments)),
    endedInText: replies.some((reply) => reply.calls.length === 0 && reply.text.trim() !== ''),
    verified: result.verdict === 'verified',
    stopReason: result.stopReason,
    turns: result.counts.turns,
    inputTokens: tokens('inputTokens'),
    outputTokens: tokens('outputTokens'),
  };
}
