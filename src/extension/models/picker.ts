import * as vscode from 'vscode';
import { messageOf } from '../../core/domain/errors';
import { redact, tryModel } from '../../core/session';
import { separator, showUntilSettled, whileCancellable } from '../inputs';
import { modelSettings, saveModelSettings } from '../settings';
import { withoutIcons } from '../wording';
import { EditorModel, nameOf } from './editor-model';
import { EndpointSetup } from './endpoint-setup';
import type { Keys } from './keys';
import { pickSecondModel } from './second-model';
import { LOCAL_SERVICES, type OfferedService, servicesWithKey } from './services';

/** `use` resolves to whether the user saw it through, and rejects if the model does not work. */
type Source = vscode.QuickPickItem & { use?: () => Promise<boolean> };

const CHOOSE_ANOTHER = 'Choose another';

function editorSource(chat: vscode.LanguageModelChat): Source {
  const use = async (): Promise<boolean> => {
    // The first request is also when VS Code asks for the user's consent.
    const answered = await whileCancellable('Trying the model', async (signal) => {
      await tryModel(new EditorModel(chat), signal);
      return true;
    });
    if (!answered) return false;
    await saveModelSettings({
      provider: 'vscode',
      model: nameOf(chat),
      fallbackModel: undefined,
      ...(modelSettings().provider !== 'vscode' && { secondModel: undefined }),
    });
    return true;
  };
  return { label: chat.name, description: nameOf(chat), use };
}

/** No server is contacted until the user has picked it and confirmed its address. */
function endpointSources(keys: Keys): Source[] {
  const source = (service: OfferedService): Source => {
    const setup = new EndpointSetup(keys, service.kind, service.baseUrl);
    return { label: service.label, description: service.description, use: () => setup.attempt() };
  };
  return [
    separator('on this machine'),
    ...LOCAL_SERVICES.map(source),
    separator('with a key'),
    ...servicesWithKey(modelSettings().baseUrl).map(source),
  ];
}

function secondModelSources(keys: Keys): Source[] {
  const { model, secondModel } = modelSettings();
  if (!model) return [];
  const description = withoutIcons(secondModel ?? 'the same model');
  return [
    separator('second opinion'),
    { label: 'Model for second opinions', description, use: () => pickSecondModel(keys) },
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
        separator('from VS Code: each turn may be billed as a request'),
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

/** Asks for a model, tries it, and saves it only if it calls a tool. */
export async function pickModel(keys: Keys): Promise<void> {
  const endpoints = [...endpointSources(keys), ...secondModelSources(keys)];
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
