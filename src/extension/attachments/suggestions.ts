import { posix } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import * as vscode from 'vscode';
import type { Host } from '../../core/domain/ports';
import { isSecret, searchableFiles } from '../../core/session';
import { counted } from '../../core/util/wording';
import type { RequestOf, Suggestion } from '../../protocol';
import { type Folder, openFolders, requireTrust } from '../folders';
import { placeOf } from '../places';
import { bestPaths } from './matching';
import { problemsIn } from './problem-list';

const MOST_FILES = 7;
const MOST_SYMBOLS = 6;
/** A language server that is still starting must not hold the list up. */
const SYMBOL_WAIT_MS = 3000;

interface Listing {
  folder: Folder;
  paths: string[];
}

/** Fills the list that `@` opens in the box. */
export class Suggestions {
  private listed?: { opening: number; listings: Promise<Listing[]> };

  constructor(private readonly hostFor: (folder: Folder) => Host) {}

  async find({ among, query, opening }: RequestOf<'suggestions'>): Promise<Suggestion[]> {
    requireTrust();
    if (this.listed?.opening !== opening) this.listed = { opening, listings: this.listFiles() };
    const listings = await this.listed.listings;
    if (among === 'symbols') return symbolsFor(query, listings);
    const inView = listings.flatMap(({ folder }) => [
      ...selectionIn(folder),
      ...problemsOf(folder),
    ]);
    const named = inView.filter(({ name }) => name.toLowerCase().startsWith(query.toLowerCase()));
    return [...named, ...listings.flatMap((listing) => filesFor(query, listing))];
  }

  private async listFiles(): Promise<Listing[]> {
    const listings = (await openFolders()).map(async (folder) => ({
      folder,
      paths: await searchableFiles(this.hostFor(folder), folder.root),
    }));
    return Promise.all(listings);
  }
}

function detailIn({ label }: Folder, ...parts: (string | false)[]): string {
  return [...parts, label].filter(Boolean).join(' · ');
}

function activePathIn(folder: Folder): string | undefined {
  const uri = vscode.window.activeTextEditor?.document.uri;
  const path = uri && folder.pathOf(uri);
  return path === undefined || isSecret(path) ? undefined : path;
}

function selectionIn(folder: Folder): Suggestion[] {
  const path = activePathIn(folder);
  const selection = vscode.window.activeTextEditor?.selection;
  if (path === undefined || !selection || selection.isEmpty) return [];
  const mention = placeOf(path, selection);
  const detail = detailIn(folder, mention);
  return [{ reference: { kind: 'selection' }, name: 'Selection', detail, mention }];
}

function problemsOf(folder: Folder): Suggestion[] {
  const { length } = problemsIn(folder);
  if (length === 0) return [];
  return [
    {
      reference: { kind: 'problems', root: folder.root },
      name: 'Problems',
      detail: detailIn(folder, counted(length, 'problem')),
      mention: 'problems',
    },
  ];
}

function openPathsIn(folder: Folder): string[] {
  const tabs = vscode.window.tabGroups.all.flatMap((group) => group.tabs);
  return tabs
    .flatMap(({ input }) => (input instanceof vscode.TabInputText ? input.uri : []))
    .flatMap((uri) => folder.pathOf(uri) ?? [])
    .filter((path) => !isSecret(path));
}

/** Until something is typed, the active file and the open ones come first. */
function filesFor(query: string, { folder, paths }: Listing): Suggestion[] {
  const active = activePathIn(folder);
  const open = [...(active === undefined ? [] : [active]), ...openPathsIn(folder)];
  const candidates = [...new Set([...open, ...bestPaths(paths, query, MOST_FILES)])];
  const found = query === '' ? candidates : bestPaths(candidates, query, MOST_FILES);
  return found.slice(0, MOST_FILES).map((path) => ({
    reference: { kind: 'file', root: folder.root, path },
    name: posix.basename(path),
    detail: detailIn(
      folder,
      path === active && 'active file',
      path.includes('/') && posix.dirname(path),
    ),
    mention: path,
  }));
}

/** Only those in the project's own files: language servers also know its dependencies. */
async function symbolsFor(query: string, listings: Listing[]): Promise<Suggestion[]> {
  const symbols = await Promise.race([
    vscode.commands.executeCommand<vscode.SymbolInformation[]>(
      'vscode.executeWorkspaceSymbolProvider',
      query,
    ),
    sleep(SYMBOL_WAIT_MS, [], { ref: false }),
  ]);
  const wanted = query.toLowerCase();
  const fitting = symbols
    .filter(({ name }) => name.toLowerCase().includes(wanted))
    .sort((a, b) => a.name.length - b.name.length);
  const suggestions = listings.flatMap(({ folder, paths }) => {
    const own = new Set(paths);
    return fitting.flatMap((symbol) => {
      const path = folder.pathOf(symbol.location.uri);
      return path !== undefined && own.has(path) ? symbolSuggestion(folder, path, symbol) : [];
    });
  });
  return suggestions.slice(0, MOST_SYMBOLS);
}

function symbolSuggestion(
  folder: Folder,
  path: string,
  symbol: vscode.SymbolInformation,
): Suggestion {
  // TypeScript writes a function's name with brackets.
  const name = symbol.name.replace(/\(\)$/, '');
  const line = symbol.location.range.start.line + 1;
  return {
    reference: { kind: 'symbol', root: folder.root, path, name, line },
    name,
    detail: detailIn(folder, `${path}:${line}`),
    mention: name,
  };
}
