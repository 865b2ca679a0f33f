import type { ConversationItem } from '../core/domain/model';
import { shortened } from '../core/util/wording';

export function oneLine(text: string, limit = 200): string {
  return shortened(text.replace(/\s+/g, ' ').trim(), limit);
}

/** In lenses, lists and the status bar, `$(name)` would become an icon. */
export function withoutIcons(text: string): string {
  return text.replaceAll('$(', '\\$(');
}

/** In notifications and prompts, `[text](command:id)` would become a link that runs the command. */
export function withoutLinks(text: string): string {
  return text.replaceAll('](', '] (');
}

/** The editor drops a plain space after an icon in a lens. */
export function lensTitle(icon: string, title: string): string {
  return `$(${icon})\u00a0${title}`;
}

const NAME_IN_BACKTICKS = /(`[^`\n]+`)/;
const PUNCTUATION = /[!-/:-@[-`{-~]/g;

/** A sentence of the harness as Markdown, in which names are code and nothing else is markup. */
export function sentenceMarkdown(text: string): string {
  // Splitting at a group puts the names in the odd places.
  const pieces = text.split(NAME_IN_BACKTICKS);
  return pieces
    .map((piece, index) => (index % 2 ? piece : piece.replace(PUNCTUATION, '\\$&')))
    .join('');
}

/** An item of the conversation as plain text, with a line for each call. */
export function textOf(item: ConversationItem): string {
  const lines = item.text ? [item.text] : [];
  if (item.role === 'assistant') {
    lines.push(...item.calls.map((call) => `${call.name} ${call.arguments}`));
  }
  return lines.join('\n');
}
