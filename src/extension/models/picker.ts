import * as vscode from 'vscode';
import { messageOf } from '../../core/domain/errors';
import { OPENAI_BASE_URL, redact, tryModel } from '../../core/session';
import { separator, showUntilSettled, whileCancellable } from '../inputs';
import { modelSettings, saveModelSettings } from '../settings';
import { EditorModel, nameOf } from './editor-model';
import { EndpointSetup } from './endpoint-setup';
import type { Keys } from './keys';

/** `use` resolves to whether the user saw it through, and rejects if the model does not work. */
type Source = vscode.QuickPickItem & { use?: () => Promise<boolean> };

const CHOOSE_ANOTHER = 'Choose another';
const LOCAL_SERVERS = {
  Ollama: 'http://localhost:11434/v1',
  'LM Studio': 'http://localhost:1234/v1',
  'llama.cpp': 'http://localhost:8080/v1',
};

function editorSource(chat: vscode.LanguageModelChat): Source {
  const use = async (): Promise<boolean> => {
    // The first request is also when VS Code asks for the user's consent.
    const answered = await whileCancellable('Trying the model', async (signal) => {
      await tryModel(new EditorModel(chat), signal);
      return true;
    });
    if (!answered) return false;
    await saveModelSettings({ provider: 'vscode', model: nameOf(chat), fallbackModel: undefined });
    return true;
  };
  return { label: chat.name, description: nameOf(chat), use };
}

/** No server is contacted until the user has picked it and confirmed its address. */
function endpointSources(keys: Keys): Source[] {
  const source = (
    label: string,
    description: string,
    kind: EndpointSetup['kind'],
    baseUrl: string,
  ): Source => {
    const setup = new EndpointSetup(keys, kind, baseUrl);
    return { label, description, use: () => setup.attempt() };
  };
  const present = modelSettings().baseUrl;
  return [
    separator('on this machine'),
    ...Object.entries(LOCAL_SERVERS).map(([name, baseUrl]) =>
      source(name, new URL(baseUrl).host, 'local', baseUrl),
    ),
    separator('with a key'),
    source('OpenAI', new URL(OPENAI_BASE_URL).host, 'openai', OPENAI_BASE_URL),
    source(
      'Another endpoint',
      'Any that is compatible with OpenAI',
      'custom',
      present && present !== OPENAI_BASE_URL ? present : '',
    ),
  ];
}

async function pickSource(endpoints: Source[]): Promise<Source | undefined> {
  const list = vscode.window.createQuickPick<Source>();
  list.title = 'Choose a model';
  list.placeholder = 'It has to be able to call tools';
  list.matchOnDescription = true;
  list.items = endpoints;
  // VS Code's models can arrive late, such as after a sign-in.
  const addEditorModels = async (): Promise<void> => {
    list.busy = true;
    const chats = await Promise.resolve(vscode.lm.selectChatModels()).catch(() => []);
    if (chats.length > 0 || list.items.length > endpoints.length) {
      list.items = [
        separator('from VS Code, with no key'),
        ...chats.map(editorSource),
        ...endpoints,
      ];
    }
    list.busy = false;
  };
  const listener = vscode.lm.onDidChangeChatModels(addEditorModels);
  void addEditorModels();
  try {
    return await showUntilSettled<Source | undefined>(list, (settle) =>
      list.onDidAccept(() => settle(list.selectedItems[0])),
    );
  } finally {
    listener.dispose();
  }
}

/** Asks for a model, tries it once, and saves it only if it answers. */
export async function pickModel(keys: Keys): Promise<void> {
  const endpoints = endpointSources(keys);
  let source = await pickSource(endpoints);
  while (source?.use) {
    try {
      if (await source.use()) {
        vscode.window.setStatusBarMessage('$(check) The model answered.', 5000);
      }
      return;
    } catch (error) {
      const detail = redact(messageOf(error), keys.known());
      const answer = await vscode.window.showErrorMessage(
        'The model could not be used.',
        { modal: true, detail },
        'Try again',
        CHOOSE_ANOTHER,
      );
      if (answer === undefined) return;
      if (answer === CHOOSE_ANOTHER) source = await pickSource(endpoints);
    }
  }
}
