import { stripVTControlCharacters } from 'node:util';
import * as z from 'zod';
import { newImageSchema, objectToCount, textAttachmentSchema } from '../../core/domain/attachments';
import { UsageError } from '../../core/domain/errors';
import type { Pasted } from '../../protocol';

export const unsentSchema = z.object({
  attachment: z.union([textAttachmentSchema, newImageSchema]),
  /** The folder that it comes from. */
  root: z.string().optional(),
  /** Of a whole file, which is read again when it is sent. */
  path: z.string().optional(),
});
export type Unsent = z.infer<typeof unsentSchema>;

/** What is attached to the message in the box. */
export class Tray {
  private unsent: readonly Unsent[] = [];
  private readonly listeners: (() => void)[] = [];

  get items(): readonly Unsent[] {
    return this.unsent;
  }

  onChange(listener: () => void): void {
    this.listeners.push(listener);
  }

  /** What is attached a second time takes the place of the first. */
  add(item: Unsent): void {
    const earlier = this.unsent.findIndex((other) => isSame(other, item));
    const items = earlier < 0 ? [...this.unsent, item] : this.unsent.with(earlier, item);
    const objection = objectToCount(items.map(({ attachment }) => attachment));
    if (objection) throw new UsageError(`${objection} Remove one first.`);
    this.set(items);
  }

  paste(pasted: Pasted): void {
    if (pasted.kind === 'image') {
      this.add({ attachment: { ...pasted, label: this.freeLabel('Screenshot') } });
    } else {
      const text = stripVTControlCharacters(pasted.text).replaceAll('\r\n', '\n');
      this.add({ attachment: { kind: 'paste', label: this.freeLabel('Pasted failure'), text } });
    }
  }

  remove(items: readonly Unsent[]): void {
    if (items.length > 0) this.set(this.unsent.filter((item) => !items.includes(item)));
  }

  private freeLabel(noun: string): string {
    const taken = new Set(this.unsent.map(({ attachment }) => attachment.label));
    let number = 1;
    while (taken.has(`${noun} ${number}`)) number++;
    return `${noun} ${number}`;
  }

  private set(items: readonly Unsent[]): void {
    this.unsent = items;
    for (const listener of this.listeners) listener();
  }
}

function isSame(a: Unsent, b: Unsent): boolean {
  return a.root === b.root && a.attachment.label === b.attachment.label;
}
