import * as vscode from 'vscode';
import type { ConversationItem, ModelRequest } from '../../core/domain/model';

const { User, Assistant } = vscode.LanguageModelChatMessageRole;

type Part = vscode.LanguageModelChatMessage['content'][number];

/** Providers take only an object as a call's input, whatever the model wrote. */
function inputOf(written: string): object {
  try {
    const value: unknown = JSON.parse(written);
    return typeof value === 'object' && value !== null && !Array.isArray(value) ? value : {};
  } catch {
    return {};
  }
}

export function textOf(item: ConversationItem): string {
  const calls =
    item.role === 'assistant' ? item.calls.map((call) => `${call.name} ${call.arguments}`) : [];
  return [item.text, ...calls].filter(Boolean).join('\n');
}

function partsOf(item: ConversationItem, withTools: boolean): Part[] {
  // Providers refuse an empty message, and some refuse calls in a request that offers no tools.
  const asText = [new vscode.LanguageModelTextPart(textOf(item) || '(empty)')];
  if (!withTools || item.role === 'user') return asText;
  if (item.role === 'tool') return [new vscode.LanguageModelToolResultPart(item.callId, asText)];
  if (item.calls.length === 0) return asText;
  const calls = item.calls.map(
    (call) => new vscode.LanguageModelToolCallPart(call.id, call.name, inputOf(call.arguments)),
  );
  return item.text ? [new vscode.LanguageModelTextPart(item.text), ...calls] : calls;
}

/** vscode.lm has no system role, so the instructions are the first message. One reply's results share a message. */
export function toEditorMessages({
  instructions,
  items,
  tools,
}: ModelRequest): vscode.LanguageModelChatMessage[] {
  const messages = [vscode.LanguageModelChatMessage.User(instructions)];
  items.forEach((item, index) => {
    const earlier =
      item.role === 'tool' && items[index - 1]?.role === 'tool'
        ? (messages.pop()?.content ?? [])
        : [];
    messages.push(
      new vscode.LanguageModelChatMessage(item.role === 'assistant' ? Assistant : User, [
        ...earlier,
        ...partsOf(item, tools.length > 0),
      ]),
    );
  });
  return messages;
}
