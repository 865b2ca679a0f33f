import * as vscode from 'vscode';
import { tokensOfImage } from '../../core/domain/attachments';
import { ModelError } from '../../core/domain/model';
import type {
  ConversationItem,
  Model,
  ModelCallOptions,
  ModelReply,
  ModelRequest,
  Usage,
} from '../../core/domain/model';
import { isClaude, withBoundReasoning } from '../../core/domain/reasoning-binding';
import { textOf } from '../wording';
import { classifyEditorError, isCutOffReply } from './editor-errors';
import { mayTakeImages } from './editor-images';
import { toEditorMessages } from './editor-messages';
import { collectThought, type Thought } from './editor-thinking';

const IDLE_SECONDS = 300;
const JUSTIFICATION =
  'proofloop sends the task, and the files that the model asks for, to carry out that task.';

export const nameOf = ({ vendor, id }: vscode.LanguageModelChat): string => `${vendor}/${id}`;

/** A model that VS Code provides, through vscode.lm. */
export class EditorModel implements Model {
  readonly name: string;
  readonly isTextOnly: boolean;
  private readonly issuer: string;
  private readonly itemTokens = new WeakMap<ConversationItem, number>();

  constructor(
    private readonly chat: vscode.LanguageModelChat,
    private readonly idleSeconds = IDLE_SECONDS,
  ) {
    this.name = nameOf(chat);
    this.isTextOnly = !mayTakeImages(chat);
    this.issuer = `vscode ${this.name}`;
  }

  contextWindow(): Promise<number | undefined> {
    return Promise.resolve(this.chat.maxInputTokens || undefined);
  }

  complete(request: ModelRequest, options: ModelCallOptions): Promise<ModelReply> {
    // vscode.lm cannot offer tools and forbid their use.
    const sent = request.textOnly ? { ...request, tools: [] } : request;
    if (!isClaude(this.name)) return this.attempt(sent, options);
    return withBoundReasoning(sent, (bound) => this.attempt(bound, options));
  }

  private async attempt(
    request: ModelRequest,
    { signal, onText }: ModelCallOptions,
  ): Promise<ModelReply> {
    signal.throwIfAborted();
    const cancellation = new vscode.CancellationTokenSource();
    // A provider may ignore its token, so the wait ends here whatever it does.
    const cancelled = new Promise<never>((_, reject) =>
      cancellation.token.onCancellationRequested(() => reject(new vscode.CancellationError())),
    );
    const giveUp = (): void => cancellation.cancel();
    const idle = setTimeout(giveUp, this.idleSeconds * 1000);
    signal.addEventListener('abort', giveUp);
    let streamed = '';
    const onPart = (text: string): void => {
      idle.refresh();
      streamed += text;
      if (text) onText(text);
    };
    try {
      return await Promise.race([cancelled, this.exchange(request, cancellation.token, onPart)]);
    } catch (error) {
      signal.throwIfAborted();
      if (cancellation.token.isCancellationRequested) {
        throw new ModelError(
          'interrupted',
          `${this.name} sent nothing for ${this.idleSeconds} seconds.`,
        );
      }
      if (isCutOffReply(error)) return { text: streamed, calls: [], cutOff: true };
      throw classifyEditorError(error, this.name);
    } finally {
      clearTimeout(idle);
      signal.removeEventListener('abort', giveUp);
      cancellation.dispose();
    }
  }

  private async exchange(
    request: ModelRequest,
    token: vscode.CancellationToken,
    onPart: (text: string) => void,
  ): Promise<ModelReply> {
    const tools = request.tools.map(({ name, description, parameters }) => ({
      name,
      description,
      inputSchema: parameters,
    }));
    const response = await this.chat.sendRequest(
      toEditorMessages(request, this.issuer),
      { justification: JUSTIFICATION, tools: tools.length > 0 ? tools : undefined },
      token,
    );
    // There is no finish reason. A call that was cut off never becomes a part.
    const reply: ModelReply = { text: '', calls: [], cutOff: false };
    const thoughts: Thought[] = [];
    for await (const part of response.stream) {
      if (token.isCancellationRequested) return reply;
      const text = part instanceof vscode.LanguageModelTextPart ? part.value : '';
      reply.text += text;
      if (part instanceof vscode.LanguageModelToolCallPart) {
        reply.calls.push({ name: part.name, arguments: JSON.stringify(part.input ?? {}) });
      }
      collectThought(thoughts, part, reply.calls.length);
      onPart(text);
    }
    if (thoughts.length > 0) reply.opaque = { issuer: this.issuer, data: thoughts };
    return { ...reply, usage: await this.usage(request, reply).catch(() => undefined) };
  }

  /** vscode.lm reports no usage. Strings are counted: some providers miscount whole messages. */
  private async usage(
    { instructions, tools, items }: ModelRequest,
    reply: ModelReply,
  ): Promise<Usage> {
    let inputTokens = await this.chat.countTokens(instructions + JSON.stringify(tools));
    for (const item of items) {
      const tokens = this.itemTokens.get(item) ?? (await this.chat.countTokens(textOf(item)));
      this.itemTokens.set(item, tokens);
      const images = item.role === 'user' ? (item.images ?? []) : [];
      inputTokens += images.reduce((sum, image) => sum + tokensOfImage(image), tokens);
    }
    return {
      inputTokens,
      outputTokens: await this.chat.countTokens(reply.text + JSON.stringify(reply.calls)),
    };
  }
}
