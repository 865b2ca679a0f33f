// What a paste attaches, where it is not just text for the box.
import { isWithinImageBytes, LIMITS, type NewImage, type Pasted } from '../../protocol';
import { looksLikeFailure } from './failure-text';

const MIB = 2 ** 20;
/** The first in which the image is small enough is taken. PNG keeps text sharp. */
const MEDIA_TYPES: NewImage['mediaType'][] = ['image/png', 'image/jpeg'];
const JPEG_QUALITY = 0.85;

/** A reader for each thing to attach. One rejects with a sentence for the user. */
export function readersOf(clipboard: DataTransfer): (() => Promise<Pasted>)[] {
  const text = clipboard.getData('text/plain');
  // Office programs add a picture of the text that was copied.
  const isRichText = text !== '' && clipboard.types.includes('text/html');
  const files = isRichText ? [] : Array.from(clipboard.files);
  if (files.length > 0) return files.map((file) => () => readImage(file));
  if (text.length > LIMITS.attachableCharacters) {
    const most = LIMITS.attachableCharacters.toLocaleString('en');
    const refusal = `A paste can have at most ${most} characters. Paste the part that matters.`;
    return [() => Promise.reject(new Error(refusal))];
  }
  return looksLikeFailure(text) ? [() => Promise.resolve({ kind: 'paste', text })] : [];
}

/** It is drawn anew, which also drops a photograph's place and date. */
async function readImage(file: File): Promise<Pasted> {
  if (!file.type.startsWith('image/')) {
    throw new Error(`${file.name} is not an image. Type @ to attach a file of the project.`);
  }
  if (file.size > LIMITS.pastedImageBytes) {
    throw new Error(`An image can have at most ${LIMITS.pastedImageBytes / MIB} MiB.`);
  }
  const canvas = await drawnToFit(file);
  const { width, height } = canvas;
  for (const mediaType of MEDIA_TYPES) {
    const data = await base64Of(
      await canvas.convertToBlob({ type: mediaType, quality: JPEG_QUALITY }),
    );
    if (isWithinImageBytes(data)) return { kind: 'image', mediaType, width, height, data };
  }
  throw new Error(`Even compressed, the image is over ${LIMITS.imageBytes / MIB} MiB. Crop it.`);
}

async function drawnToFit(file: File): Promise<OffscreenCanvas> {
  const bitmap = await createImageBitmap(file).catch(() => {
    throw new Error(`${file.name} could not be read as an image. Paste a PNG or a JPEG.`);
  });
  const scale = Math.min(1, LIMITS.imageSide / Math.max(bitmap.width, bitmap.height));
  const scaled = (length: number): number => Math.max(1, Math.round(length * scale));
  const canvas = new OffscreenCanvas(scaled(bitmap.width), scaled(bitmap.height));
  const context = canvas.getContext('2d');
  if (!context) throw new Error('The editor could not draw the image.');
  // What is transparent would be black to some models.
  context.fillStyle = 'white';
  context.fillRect(0, 0, canvas.width, canvas.height);
  context.imageSmoothingQuality = 'high';
  context.drawImage(bitmap, 0, 0, canvas.width, canvas.height);
  bitmap.close();
  return canvas;
}

function base64Of(blob: Blob): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve((reader.result as string).replace(/^[^,]*,/, ''));
    reader.onerror = () => reject(new Error('The image could not be read.'));
    reader.readAsDataURL(blob);
  });
}
