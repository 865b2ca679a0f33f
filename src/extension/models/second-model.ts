// The model that gives second opinions. It has the same provider as the first.
import * as vscode from 'vscode';
import type { Model } from '../../core/domain/model';
import { OPENAI_BASE_URL, createModel, tryModel } from '../../core/session';
import { whileCancellable } from '../inputs';
import { CHOOSE_MODEL, Problem } from '../problems';
import { type ModelSettings, modelSettings, saveModelSettings } from '../settings';
import { EditorModel, nameOf } from './editor-model';
import type { Keys } from './keys';
import { type NamedItem, pickListed } from './names';

/** With no `model`, the first one gives the opinion too. */
interface Candidate {
  name: string;
  model?: Model;
}

const TITLE = 'Model for second opinions';
const SAME_MODEL: NamedItem = {
  label: 'The same model',
  description: 'in a clean context',
  name: '',
};

async function pickFromEditor(): Promise<Candidate | undefined> {
  const chats = await vscode.lm.selectChatModels();
  const items = chats.map((chat) => ({
    label: chat.name,
    description: nameOf(chat),
    name: nameOf(chat),
    model: new EditorModel(chat),
  }));
  return vscode.window.showQuickPick([SAME_MODEL, ...items], { title: TITLE });
}

async function pickFromEndpoint(
  keys: Keys,
  { baseUrl = OPENAI_BASE_URL, api }: ModelSettings,
): Promise<Candidate | undefined> {
  const endpoint = { baseUrl, apiKey: await keys.for(baseUrl) };
  const name = await pickListed(endpoint, { title: TITLE, first: [SAME_MODEL] });
  if (name === undefined) return undefined;
  if (name === SAME_MODEL.name) return SAME_MODEL;
  return { name, model: createModel({ ...endpoint, api, model: name }) };
}

/** Resolves to whether a model was tried and saved, and rejects if it does not work. */
export async function pickSecondModel(keys: Keys): Promise<boolean> {
  const settings = modelSettings();
  if (!settings.model) {
    throw new Problem('Choose the first model before the second.', CHOOSE_MODEL);
  }
  const picked =
    settings.provider === 'vscode'
      ? await pickFromEditor()
      : await pickFromEndpoint(keys, settings);
  if (!picked) return false;
  const { name, model } = picked;
  if (!model) {
    await saveModelSettings({ secondModel: undefined });
    return false;
  }
  const answered = await whileCancellable('Trying the model', async (signal) => {
    await tryModel(model, signal);
    return true;
  });
  if (answered) await saveModelSettings({ secondModel: name });
  return answered === true;
}
