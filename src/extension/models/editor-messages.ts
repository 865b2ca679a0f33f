import * as vscode from 'vscode';
import type { ConversationItem, ModelRequest } from '../../core/domain/model';
import { argumentsOf } from '../tool-arguments';
import { textOf } from '../wording';
import { imageParts } from './editor-images';
import { thinkingOf } from './editor-thinking';

const { User, Assistant } = vscode.LanguageModelChatMessageRole;

type Part = vscode.LanguageModelChatMessage['content'][number];

function partsOf(item: ConversationItem, withTools: boolean, issuer: string): Part[] {
  // Providers refuse an empty message, and some refuse calls in a request that offers no tools.
  const asText = [new vscode.LanguageModelTextPart(textOf(item) || '(empty)')];
  if (item.role === 'user') return [...asText, ...imageParts(item.images)];
  if (!withTools) return asText;
  if (item.role === 'tool') return [new vscode.LanguageModelToolResultPart(item.callId, asText)];
  const thinkingAfter = thinkingOf(item.opaque, issuer);
  if (item.calls.length === 0) return [...thinkingAfter(0), ...asText];
  // Providers take only an object as a call's input, whatever the model wrote.
  const calls = item.calls.flatMap((call, index) => [
    new vscode.LanguageModelToolCallPart(call.id, call.name, argumentsOf(call) ?? {}),
    ...thinkingAfter(index + 1),
  ]);
  const text = item.text ? [new vscode.LanguageModelTextPart(item.text)] : [];
  return [...thinkingAfter(0), ...text, ...calls];
}

/** vscode.lm has no system role, so the instructions are the first message. */
export function toEditorMessages(
  { instructions, items, tools }: ModelRequest,
  issuer: string,
): vscode.LanguageModelChatMessage[] {
  const messages = [vscode.LanguageModelChatMessage.User(instructions)];
  for (const [index, item] of items.entries()) {
    const parts = partsOf(item, tools.length > 0, issuer);
    // The results of one reply share a message.
    if (item.role === 'tool' && items[index - 1]?.role === 'tool') {
      parts.unshift(...(messages.pop()?.content ?? []));
    }
    const role = item.role === 'assistant' ? Assistant : User;
    messages.push(new vscode.LanguageModelChatMessage(role, parts));
  }
  return messages;
}
