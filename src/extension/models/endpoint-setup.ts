import * as vscode from 'vscode';
import { ModelError } from '../../core/domain/model';
import { createModel, keyFromEnvironment, tryModel } from '../../core/session';
import { whileCancellable } from '../inputs';
import { modelSettings, saveModelSettings } from '../settings';
import type { Keys } from './keys';
import { pickListed } from './names';
import { azureBaseUrl, type OfferedService } from './services';

const WEB_ADDRESS = /^https?:\/\//i;
const LOOPBACK = /^(localhost|127\.[\d.]+|\[::1\])$/;

interface KeyAnswer {
  apiKey?: string;
  fromEnvironment: boolean;
}

/** The key that an empty answer stands for. */
interface KeyAtHand extends KeyAnswer {
  /** Completes "Leave it empty". */
  meaning: string;
}

const ADDRESS_HELP = {
  usual: {
    prompt: 'The base URL, which usually ends in /v1.',
    placeHolder: 'https://example.com/v1',
  },
  azure: {
    prompt: "The resource's endpoint, as Azure's portal shows it.",
    placeHolder: 'https://RESOURCE.openai.azure.com',
  },
};

function addressFault(text: string): string | undefined {
  if (WEB_ADDRESS.test(text.trim()) && URL.canParse(text)) return undefined;
  return 'Give a whole address that starts with http:// or https://.';
}

/** Azure lists the models that could be deployed, and a request must name a deployment. */
async function askDeployment(): Promise<string | undefined> {
  const answer = await vscode.window.showInputBox({
    title: 'Deployment',
    prompt: 'The name that you gave the deployment.',
    ignoreFocusOut: true,
  });
  return answer?.trim();
}

/** The questions that lead to a working endpoint. A second attempt keeps the first's answers. */
export class EndpointSetup {
  private wantsKey: boolean;
  /** Not stored until the model has answered. */
  private typedKey?: { origin: string; apiKey: string };

  constructor(
    private readonly keys: Keys,
    private readonly kind: OfferedService['kind'],
    private baseUrl: string,
  ) {
    this.wantsKey = kind !== 'local';
  }

  /** Resolves to false if the user backs out. Nothing is saved unless the model has answered. */
  async attempt(): Promise<boolean> {
    if (this.kind !== 'hosted' && !(await this.askAddress())) return false;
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
      ...(moved && { fallbackModel: undefined, secondModel: undefined, api: undefined }),
    });
    return true;
  }

  private async askAddress(): Promise<boolean> {
    const answer = await vscode.window.showInputBox({
      title: 'Address',
      ...ADDRESS_HELP[this.kind === 'azure' ? 'azure' : 'usual'],
      value: this.baseUrl,
      validateInput: addressFault,
      ignoreFocusOut: true,
    });
    if (answer === undefined) return false;
    this.baseUrl = this.kind === 'azure' ? azureBaseUrl(answer) : answer.trim();
    return true;
  }

  private async storedKey(): Promise<KeyAnswer> {
    return { apiKey: await this.keys.stored(this.baseUrl), fromEnvironment: false };
  }

  private async askKey(): Promise<KeyAnswer | undefined> {
    const { origin, protocol, hostname } = new URL(this.baseUrl);
    const atHand = await this.keyAtHand(origin);
    const isUnencrypted = protocol === 'http:' && !LOOPBACK.test(hostname);
    const warning = isUnencrypted ? ' This address is not encrypted.' : '';
    const answer = await vscode.window.showInputBox({
      title: 'API key',
      prompt: `It is sent to ${origin} alone.${warning} Leave it empty ${atHand.meaning}.`,
      password: true,
      ignoreFocusOut: true,
    });
    if (answer === undefined) return undefined;
    const apiKey = this.keys.note(answer.trim());
    if (!apiKey) return atHand;
    this.typedKey = { origin, apiKey };
    return { apiKey, fromEnvironment: false };
  }

  private async keyAtHand(origin: string): Promise<KeyAtHand> {
    if (this.typedKey?.origin === origin) {
      const { apiKey } = this.typedKey;
      return { apiKey, fromEnvironment: false, meaning: 'to keep the key that you entered' };
    }
    const stored = await this.storedKey();
    if (stored.apiKey) return { ...stored, meaning: 'to keep the stored key' };
    const apiKey = this.keys.note(keyFromEnvironment(this.baseUrl, process.env));
    if (apiKey) {
      return { apiKey, fromEnvironment: true, meaning: 'to use the key in the environment' };
    }
    return { fromEnvironment: false, meaning: 'if none is needed' };
  }

  private async findModel(apiKey: string | undefined): Promise<string | undefined> {
    const model =
      this.kind === 'azure'
        ? await askDeployment()
        : await pickListed({ baseUrl: this.baseUrl, apiKey });
    if (!model) return undefined;
    return whileCancellable('Trying the model', async (signal) => {
      await tryModel(createModel({ baseUrl: this.baseUrl, apiKey, model }), signal);
      return model;
    });
  }
}
