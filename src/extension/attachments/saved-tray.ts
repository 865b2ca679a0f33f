import { mkdir, readFile, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import * as z from 'zod';
import { codeOf } from '../../core/domain/errors';
import { Queue } from '../../core/util/concurrency';
import { type Tray, unsentSchema } from './tray';

/**
 * Makes the attachments outlive a reload of the window, as the text in the box does. They have a
 * file in `folder`, since images are too large for the page's state, which is saved at every key.
 */
export async function keepTray(
  tray: Tray,
  folder: string,
  onError: (error: unknown) => void,
): Promise<void> {
  const path = join(folder, 'unsent-attachments.json');
  try {
    const saved = z.array(unsentSchema).parse(JSON.parse(await readFile(path, 'utf8')));
    for (const item of saved) tray.add(item);
  } catch (error) {
    if (codeOf(error) !== 'ENOENT') onError(error);
  }

  const save = async (): Promise<void> => {
    if (tray.items.length === 0) return rm(path, { force: true });
    await mkdir(folder, { recursive: true });
    await writeFile(path, JSON.stringify(tray.items), { mode: 0o600 });
  };
  const saves = new Queue();
  tray.onChange(() => {
    saves.run(save).catch(onError);
  });
}
