import * as vscode from 'vscode';
import { ModelError } from '../../core/domain/model';
import { createModel, keyFromEnvironment, listModels, tryModel } from '../../core/session';
import { showUntilSettled, whileCancellable } from '../inputs';
import { modelSettings, saveModelSettings } from '../settings';
import type { Keys } from './keys';

const WEB_ADDRESS = /^https?:\/\//i;
const LOOPBACK = /^(localhost|127\.[\d.]+|\[::1\])$/;

interface KeyAnswer {
  apiKey?: string;
  fromEnvironment: boolean;
}

function meaningOfNoKey(stored: string | undefined, inherited: string | undefined): string {
  if (stored) return 'to keep the stored key';
  if (inherited) return 'to use the key in the environment';
  return 'if none is needed';
}

function addressFault(text: string): string | undefined {
  if (WEB_ADDRESS.test(text.trim()) && URL.canParse(text)) return undefined;
  return 'Give a whole address that starts with http:// or https://.';
}

/** A name that the endpoint does not list can be typed. */
function pickName(names: string[]): Promise<string | undefined> {
  const list = vscode.window.createQuickPick();
  const listed = names.map((label) => ({ label }));
  list.title = 'Model';
  list.placeholder =
    names.length > 0
      ? 'Pick a model, or type its name'
      : 'The endpoint lists no models. Type the name of one';
  list.items = listed;
  list.onDidChangeValue((value) => {
    const typed = value.trim();
    const isNew = typed !== '' && !names.includes(typed);
    list.items = isNew ? [...listed, { label: typed, description: 'Use this name' }] : listed;
  });
  return showUntilSettled(list, (settle) =>
    list.onDidAccept(() => {
      const [picked] = list.selectedItems;
      if (picked) settle(picked.label);
    }),
  );
}

/** The questions that lead to a working endpoint. A second attempt keeps the first's answers. */
export class EndpointSetup {
  private wantsKey: boolean;

  constructor(
    private readonly keys: Keys,
    readonly kind: 'local' | 'openai' | 'custom',
    private baseUrl: string,
  ) {
    this.wantsKey = kind !== 'local';
  }

  /** Resolves to false if the user backs out. Nothing is saved unless the model has answered. */
  async attempt(): Promise<boolean> {
    if (this.kind !== 'openai' && !(await this.askAddress())) return false;
    const key = this.wantsKey ? await this.askKey() : await this.storedKey();
    if (!key) return false;
    const model = await this.findModel(key.apiKey).catch((error: unknown) => {
      if (error instanceof ModelError && error.kind === 'auth') this.wantsKey = true;
      throw error;
    });
    if (!model) return false;

    if (!key.fromEnvironment) await this.keys.store(this.baseUrl, key.apiKey);
    const before = modelSettings();
    const moved = before.provider !== 'endpoint' || before.baseUrl !== this.baseUrl;
    await saveModelSettings({
      provider: undefined,
      baseUrl: this.baseUrl,
      model,
      ...(moved && { fallbackModel: undefined, api: undefined }),
    });
    return true;
  }

  private async askAddress(): Promise<boolean> {
    const answer = await vscode.window.showInputBox({
      title: 'Address',
      prompt: 'The base URL, which usually ends in /v1.',
      placeHolder: 'https://example.com/v1',
      value: this.baseUrl,
      validateInput: addressFault,
      ignoreFocusOut: true,
    });
    this.baseUrl = answer?.trim() ?? this.baseUrl;
    return answer !== undefined;
  }

  private async storedKey(): Promise<KeyAnswer> {
    return { apiKey: await this.keys.stored(this.baseUrl), fromEnvironment: false };
  }

  private async askKey(): Promise<KeyAnswer | undefined> {
    const { origin, protocol, hostname } = new URL(this.baseUrl);
    const stored = await this.keys.stored(this.baseUrl);
    const inherited = stored ? undefined : keyFromEnvironment(this.baseUrl, process.env);
    const ifEmpty = meaningOfNoKey(stored, inherited);
    const isUnencrypted = protocol === 'http:' && !LOOPBACK.test(hostname);
    const warning = isUnencrypted ? ' This address is not encrypted.' : '';
    const answer = await vscode.window.showInputBox({
      title: 'API key',
      prompt: `It is sent to ${origin} alone.${warning} Leave it empty ${ifEmpty}.`,
      password: true,
      ignoreFocusOut: true,
    });
    if (answer === undefined) return undefined;
    const typed = answer.trim();
    return {
      apiKey: this.keys.note(typed || stored || inherited),
      fromEnvironment: !typed && inherited !== undefined,
    };
  }

  private async findModel(apiKey: string | undefined): Promise<string | undefined> {
    const endpoint = { baseUrl: this.baseUrl, apiKey };
    const names = await whileCancellable('Listing the models', (signal) =>
      listModels(endpoint, signal),
    ).catch((error: unknown) => {
      // Some gateways have no list. If the address is wrong, trying the model will say so.
      if (error instanceof ModelError && ['not-found', 'bad-request'].includes(error.kind)) {
        return [];
      }
      throw error;
    });
    if (!names) return undefined;
    const model = await pickName(names);
    if (!model) return undefined;
    return whileCancellable('Trying the model', async (signal) => {
      await tryModel(createModel({ ...endpoint, model }), signal);
      return model;
    });
  }
}
