// Images for the editor's models. The API of 1.101 has no types for them, and an editor may lack them.
import * as vscode from 'vscode';
import type { NewImage } from '../../core/domain/attachments';

type Part = vscode.LanguageModelChatMessage['content'][number];

const { LanguageModelDataPart: DataPart } = vscode as {
  LanguageModelDataPart?: new (data: Uint8Array, mimeType: string) => Part;
};

/** Where the editor does not say what a model takes, an image is tried. */
export function mayTakeImages(chat: vscode.LanguageModelChat): boolean {
  const { capabilities } = chat as { capabilities?: { supportsImageToText?: boolean } };
  return DataPart !== undefined && capabilities?.supportsImageToText !== false;
}

export function imageParts(images: readonly NewImage[] = []): Part[] {
  if (!DataPart) return [];
  return images.map(({ data, mediaType }) => new DataPart(Buffer.from(data, 'base64'), mediaType));
}
