// A real workspace with a store of its own, driven through the core or the built command line against a scripted model.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { createModel, openRun, startCheck, startFix } from '../../src/core/session';
import { DIST, tempFolder, tempRepo, writeFiles } from './folders';
import { TASK } from './sample-project';
import { startScriptedModel } from './scripted-model';

export const NEVER = new AbortController().signal;
export const API_KEY = 'sk-test-4f9a8b7c6d5e4f3a2b1c';

export async function until(holds) {
  while (!holds()) await sleep(10);
}

export const checkOf = (result, id) => result.checks.find((check) => check.id === id);
const account = (result) =>
  `${result.stopReason}: ${result.checks.map(({ id, status, detail }) => `\n  ${id} ${status}: ${detail}`).join('')}`;

export function assertVerified(result) {
  assert.equal(result.verdict, 'verified', account(result));
}

/** `statuses` maps check ids to the status that each must have. */
export function assertUnverified(result, statuses = {}) {
  assert.equal(result.verdict, 'unverified', account(result));
  for (const [id, status] of Object.entries(statuses))
    assert.equal(checkOf(result, id).status, status, account(result));
}

/** Answers each prompt with the next of these: a choice's id, `{ text }`, or a function that gives one of those. */
export function scriptedUser(...answers) {
  const prompts = [];
  return {
    prompts,
    async ask(prompt) {
      prompts.push(prompt);
      const next = answers.shift() ?? assert.fail(`an unexpected prompt: ${prompt.title}`);
      const answer = typeof next === 'function' ? await next(prompt) : next;
      return typeof answer === 'string' ? { choice: answer } : answer;
    },
  };
}

export class Project {
  root;
  home = tempFolder();
  /** For what tests and commands write outside the workspace. */
  traces = tempFolder();
  /** Added to the core's host. */
  host = {};
  /** Spares each run the start of npm. */
  options: object = { testCommand: 'node --test' };

  constructor(files, { git = true } = {}) {
    this.root = git ? tempRepo(files) : tempFolder(files);
  }

  write(files) {
    writeFiles(this.root, files);
  }

  read(path) {
    return existsSync(join(this.root, path)) ? readFileSync(join(this.root, path), 'utf8') : null;
  }

  /** JavaScript that appends this expression to a trace. */
  tracing(name, expression = "'.'") {
    return `require('node:fs').appendFileSync(${JSON.stringify(join(this.traces, name))}, ${expression});`;
  }

  trace(name) {
    return existsSync(join(this.traces, name)) ? readFileSync(join(this.traces, name), 'utf8') : '';
  }

  journals() {
    return readdirSync(this.home, { recursive: true, encoding: 'utf8' })
      .filter((name) => name.endsWith('journal.jsonl'))
      .sort()
      .map((name) => join(this.home, name));
  }

  get fullHost() {
    return { home: this.home, assetsDir: DIST, ...this.host };
  }

  /** Without a sandbox, unless a test asks for one, the core acts alike on every machine. */
  #optionsWith(options) {
    return { sandbox: 'off', ...this.options, ...options };
  }

  open(runId = undefined) {
    return openRun(this.fullHost, { root: this.root, runId });
  }

  start(options = {}, goal = TASK) {
    return startFix(this.fullHost, {
      root: this.root,
      goal,
      options: this.#optionsWith(options),
      signal: NEVER,
    });
  }

  async fix(script, options = {}, request = {}) {
    return this.play(await this.start(options), script, request);
  }

  async resume(script, request = {}) {
    return this.play(await this.open(), script, request);
  }

  async play(session, script, request = {}) {
    const server = await startScriptedModel(script);
    try {
      const model = (name) => createModel({ baseUrl: server.url, model: name });
      const { fallbackModel } = session.state.options;
      const models = {
        primary: model('scripted'),
        fallback: fallbackModel && model(fallbackModel),
      };
      return {
        ...(await session.run({ models, signal: NEVER, ...request })),
        session,
        requests: server.requests,
      };
    } finally {
      server.close();
    }
  }

  async check(options = {}, request = {}) {
    const session = await startCheck(this.fullHost, {
      root: this.root,
      options: this.#optionsWith(options),
      signal: NEVER,
    });
    return { ...(await session.verify({ signal: NEVER, ...request })), session };
  }

  async verify(request = {}) {
    return (await this.open()).verify({ signal: NEVER, ...request });
  }

  /** Starts the built command line. `ended.result` is its last JSON line, under --json. */
  spawn(
    args,
    {
      input = undefined,
      env = {},
      cli = join(DIST, 'cli.js'),
      nodeArgs = [],
      onStdout = undefined,
    } = {},
  ) {
    const inherited = Object.entries(process.env).filter(
      ([name]) => !/^(PROOFLOOP|OPENAI|ANTHROPIC|GEMINI|OPENROUTER)_/.test(name),
    );
    const launchedAt = performance.now();
    const child = spawn(process.execPath, [...nodeArgs, cli, ...args], {
      cwd: this.root,
      env: {
        ...Object.fromEntries(inherited),
        PROOFLOOP_HOME: this.home,
        PROOFLOOP_CONFIG: '',
        PROOFLOOP_API_KEY: API_KEY,
        ...env,
      },
    });
    child.stdin.on('error', () => undefined);
    if (input !== undefined) child.stdin.end(input);
    let [stdout, stderr] = ['', ''];
    child.stdout.setEncoding('utf8').on('data', (text) => {
      stdout += text;
      onStdout?.(stdout);
    });
    child.stderr.setEncoding('utf8').on('data', (text) => (stderr += text));
    const ended = new Promise((resolve) => child.on('close', resolve)).then((status) => ({
      status,
      stdout,
      stderr,
      get result() {
        return JSON.parse(stdout.trimEnd().split('\n').at(-1));
      },
    }));
    return { child, launchedAt, ended };
  }

  cli(...args) {
    return this.spawn(args).ended;
  }

  async spawnWithModel(script, args, options = {}) {
    const server = await startScriptedModel(script);
    const { ended, ...started } = this.spawn(
      [...args, '--base-url', server.url, '--model', 'scripted'],
      options,
    );
    return { ...started, requests: server.requests, ended: ended.finally(() => server.close()) };
  }
}
