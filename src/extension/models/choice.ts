import * as vscode from 'vscode';
import { messageOf } from '../../core/domain/errors';
import type { Model } from '../../core/domain/model';
import type { RunOptions } from '../../core/domain/options';
import type { Models } from '../../core/domain/ports';
import { OPENAI_BASE_URL, createModel, demoModel } from '../../core/session';
import type { Folder } from '../folders';
import { CHOOSE_MODEL, Problem } from '../problems';
import { badSetting, modelSettings } from '../settings';
import type { ModelSettings } from '../settings';
import { isExample } from '../tasks/is-example';
import { EditorModel, nameOf } from './editor-model';
import type { Keys } from './keys';
import { pickModel } from './picker';

export interface ChosenModels {
  models: Models;
  /** What the run records about them. */
  recorded: Partial<RunOptions>;
}

/** Turns the settings into the models of a run. */
export class ModelChoice {
  constructor(private readonly keys: Keys) {}

  /** What the next run would use, in a few words. */
  async label(): Promise<string | undefined> {
    const { model } = modelSettings();
    if (model !== undefined) return model;
    const folder = vscode.workspace.workspaceFolders?.[0];
    if (folder && (await isExample(folder.uri))) return demoModel().name;
    return undefined;
  }

  /** On first use this asks for a model. The example's scripted one, which knows one task, is none. */
  async requireChosen(): Promise<string> {
    if (!modelSettings().model) await pickModel(this.keys);
    const { model } = modelSettings();
    if (!model) throw new Problem('No model is chosen, so nothing was started.', CHOOSE_MODEL);
    return model;
  }

  async forRun(folder: Folder): Promise<ChosenModels> {
    const isDemo = !modelSettings().model && (await isExample(folder.uri));
    if (isDemo) return { models: { primary: demoModel() }, recorded: {} };
    const model = await this.requireChosen();
    const settings = modelSettings();
    const { provider, ...recorded } = settings;
    const { fallbackModel, secondModel } = recorded;
    const open = (name: string): Promise<Model> =>
      provider === 'vscode' ? this.fromEditor(name, settings) : this.fromEndpoint(name, settings);
    const models = {
      primary: await open(model),
      fallback: fallbackModel ? await open(fallbackModel) : undefined,
      second: secondModel ? await open(secondModel) : undefined,
    };
    if (provider === 'vscode') return { models, recorded: { model, secondModel } };
    return { models, recorded };
  }

  private async fromEndpoint(
    model: string,
    { baseUrl = OPENAI_BASE_URL, ...settings }: ModelSettings,
  ): Promise<Model> {
    const apiKey = await this.keys.for(baseUrl);
    try {
      // The model uses the global fetch, which VS Code patches for proxies and certificates.
      return createModel({ ...settings, baseUrl, apiKey, model });
    } catch (error) {
      throw badSetting('baseUrl', messageOf(error));
    }
  }

  private async fromEditor(name: string, { idleTimeoutSeconds }: ModelSettings): Promise<Model> {
    const [vendor] = name.split('/');
    const offered = await vscode.lm.selectChatModels({ vendor });
    const chat = offered.find((candidate) => nameOf(candidate) === name);
    if (!chat) {
      throw new Problem(
        `VS Code does not offer the model ${name} now. Sign in to its provider, or choose another.`,
        CHOOSE_MODEL,
      );
    }
    return new EditorModel(chat, idleTimeoutSeconds);
  }
}
