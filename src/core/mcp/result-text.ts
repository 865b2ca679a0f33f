import type { CallToolResult, ContentBlock } from '@modelcontextprotocol/client';

/** A tool's result as text. What is not text is named, and left out. */
export function textOfResult({ content = [], structuredContent }: CallToolResult): string {
  const parts = content.map(textOfBlock);
  const hasText = content.some(({ type }) => type === 'text');
  if (!hasText && structuredContent !== undefined) parts.push(JSON.stringify(structuredContent));
  return parts.join('\n');
}

function textOfBlock(block: ContentBlock): string {
  switch (block.type) {
    case 'text':
      return block.text;
    case 'image':
    case 'audio':
      return `[${block.mimeType} data, which is left out]`;
    case 'resource_link':
      return `[A link to ${block.name}: ${block.uri}]`;
    case 'resource': {
      const { resource } = block;
      if ('text' in resource) return `[${resource.uri}]\n${resource.text}`;
      return `[${resource.uri}: binary data, which is left out]`;
    }
  }
}
