import * as vscode from 'vscode';
import { ModelError } from '../../core/domain/model';
import { createModel, keyFromEnvironment, listModels, tryModel } from '../../core/session';
import { showUntilSettled, whileCancellable } from '../inputs';
import { modelSettings, saveModelSettings } from '../settings';
import type { Keys } from './keys';

const LOOPBACK = /^(localhost|127\.[\d.]+|\[::1\])$/;

function addressFault(text: string): string | undefined {
  return /^https?:\/\//i.test(text.trim()) && URL.canParse(text)
    ? undefined
    : 'Give a whole address that starts with http:// or https://.';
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
    list.items =
      typed === '' || names.includes(typed)
        ? listed
        : [...listed, { label: typed, description: 'Use this name' }];
  });
  return showUntilSettled(list, (settle) =>
    list.onDidAccept(() => list.selectedItems[0] && settle(list.selectedItems[0].label)),
  );
}

/** The questions that lead to a working endpoint. A second attempt starts from the answers of the first. */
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
    const key = this.wantsKey
      ? await this.askKey()
      : { apiKey: await this.keys.stored(this.baseUrl), fromEnvironment: false };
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

  private async askKey(): Promise<{ apiKey?: string; fromEnvironment: boolean } | undefined> {
    const { origin, protocol, hostname } = new URL(this.baseUrl);
    const stored = await this.keys.stored(this.baseUrl);
    const inherited = stored ? undefined : keyFromEnvironment(this.baseUrl, process.env);
    const ifEmpty = stored
      ? 'to keep the stored key'
      : inherited
        ? 'to use the key in the environment'
        : 'if none is needed';
    const warning =
      protocol === 'http:' && !LOOPBACK.test(hostname) ? ' This address is not encrypted.' : '';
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
      // Some gateways have no list. If the address is wrong instead, trying the model will say so.
      if (error instanceof ModelError && ['not-found', 'bad-request'].includes(error.kind))
        return [];
      throw error;
    });
    const model = names && (await pickName(names));
    return (
      model &&
      whileCancellable('Trying the model', (signal) =>
        tryModel(createModel({ ...endpoint, model }), signal).then(() => model),
      )
    );
  }
}
