// Picks one of the models that an endpoint lists.
import * as vscode from 'vscode';
import { ModelError } from '../../core/domain/model';
import { listModels } from '../../core/session';
import { showUntilSettled, whileCancellable } from '../inputs';

export type NamedItem = vscode.QuickPickItem & { name: string };

interface Choice {
  title: string;
  /** These come before the endpoint's models. */
  first: NamedItem[];
}

/** Its label is not the name, or it would be the best match, and Enter would take a fragment. */
function asTyped(name: string): NamedItem {
  return { label: 'Use this name', description: name, name, alwaysShow: true };
}

/** A name that the endpoint does not list can be typed. */
function pickName(names: string[], { title, first }: Choice): Promise<string | undefined> {
  const list = vscode.window.createQuickPick<NamedItem>();
  const listed = [...first, ...names.map((name) => ({ label: name, name }))];
  list.title = title;
  list.placeholder =
    names.length > 0
      ? 'Pick a model, or type its name'
      : 'The endpoint lists no models. Type the name of one';
  list.items = listed;
  list.onDidChangeValue((value) => {
    const typed = value.trim();
    const isNew = typed !== '' && !names.includes(typed);
    list.items = isNew ? [...listed, asTyped(typed)] : listed;
  });
  return showUntilSettled(list, (settle) =>
    list.onDidAccept(() => {
      const [picked] = list.selectedItems;
      if (picked) settle(picked.name);
    }),
  );
}

export async function pickListed(
  endpoint: { baseUrl: string; apiKey: string | undefined },
  choice: Choice = { title: 'Model', first: [] },
): Promise<string | undefined> {
  const names = await whileCancellable('Listing the models', (signal) =>
    listModels(endpoint, signal),
  ).catch((error: unknown) => {
    // Some gateways have no list. If the address is wrong, trying the model will say so.
    if (error instanceof ModelError && ['not-found', 'bad-request'].includes(error.kind)) return [];
    throw error;
  });
  return names && pickName(names, choice);
}
