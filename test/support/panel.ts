// The panel's host side on a real session, talking to the page's own reducer. Only VS Code and the
// DOM are left out.
import { setTimeout as sleep } from 'node:timers/promises';
import { createModel, startFix } from '../../src/core/session';
import { receive } from '../../src/extension/panel/intents';
import { Presenter } from '../../src/extension/panel/presenter';
import { hostMessageSchema, parseReply } from '../../src/protocol';
import { INITIAL_STATE, reduce } from '../../src/webview/state';
import { DIST, tempFolder, tempRepo } from './folders';
import { TASK } from './sample-project';
import { startScriptedModel } from './scripted-model';

export class TestPanel {
  /** What the host has sent, as it arrived. */
  readonly messages = [];
  /** The texts that were opened in an editor. */
  readonly texts = [];
  readonly presenter = new Presenter((update) => this.post(update));
  private state = INITIAL_STATE;

  constructor(readonly actions = {}) {
    this.presenter.feed.connect();
  }

  /** What the page holds once it has caught up. */
  get page() {
    this.presenter.feed.flush();
    return this.state;
  }

  check(id) {
    return this.page.parts.checks.find((check) => check.id === id);
  }

  async until(isSo) {
    while (!isSo(this.page)) await sleep(10);
  }

  send(intent) {
    const { presenter, actions } = this;
    const showText = async (text) => void this.texts.push(text);
    return receive(intent, {
      presenter,
      actions,
      showText,
      post: (message) => this.post(message),
      onReady: () => presenter.feed.connect(),
    });
  }

  async request(request) {
    await this.send({ type: 'request', id: 1, request });
    const reply = this.messages.findLast(({ type }) => type !== 'update');
    if (reply.type === 'failure') throw new Error(reply.message);
    return parseReply(request.kind, reply.value);
  }

  reloadPage() {
    this.state = INITIAL_STATE;
    return this.send({ type: 'ready' });
  }

  /** Starts a fix with a scripted model. `ended` resolves when the run has stopped. */
  async startFix(files, script, options = {}) {
    const { presenter } = this;
    const model = await startScriptedModel(script);
    const { signal } = new AbortController();
    const host = {
      home: tempFolder(),
      assetsDir: DIST,
      user: presenter.cards,
      onEvent: (event) => presenter.onEvent(event),
      onProgress: (progress) => presenter.onProgress(progress),
    };
    const root = tempRepo(files);
    const session = await startFix(host, {
      root,
      goal: TASK,
      options: { testCommand: 'node --test', ...options },
      signal,
    });
    presenter.show(session);
    presenter.setOperation('run');
    const ended = session
      .run({ models: { primary: createModel({ baseUrl: model.url, model: 'scripted' }) }, signal })
      .finally(() => {
        presenter.setOperation(null);
        model.close();
      });
    return { root, session, model, signal, ended };
  }

  async fix(files, script, options = {}) {
    const run = await this.startFix(files, script, options);
    await run.ended;
    return run;
  }

  private post(sent) {
    const message = hostMessageSchema.parse(JSON.parse(JSON.stringify(sent)));
    this.messages.push(message);
    if (message.type === 'update') this.state = reduce(this.state, message);
  }
}
