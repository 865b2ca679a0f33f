import { useEffect, useMemo, useState } from 'preact/hooks';
import type { Suggestion } from '../../protocol';
import { request } from '../host';

const SYMBOL_DELAY_MS = 120;
const SHORTEST_SYMBOL_QUERY = 2;

export interface Found {
  rows: Suggestion[];
  /** The first row may still change. Until then, the rows are those of an earlier query. */
  isPending: boolean;
  error?: string;
}

/** Files come at once, and symbols are added below them when a language server has answered. */
export function useSuggestions(query: string | undefined): Found {
  const isOpen = query !== undefined;
  const opening = useMemo(() => Date.now(), [isOpen]);
  const [found, setFound] = useState<{ query: string; rows: Suggestion[]; error?: string }>();

  useEffect(() => {
    if (query === undefined) return setFound(undefined);
    let isWanted = true;
    const suggest = (among: 'files' | 'symbols'): Promise<Suggestion[]> =>
      request<'suggestions'>({ kind: 'suggestions', among, query, opening });
    const find = async (): Promise<void> => {
      const files = await suggest('files');
      const hasSymbols = query.length >= SHORTEST_SYMBOL_QUERY;
      if (isWanted && (files.length > 0 || !hasSymbols)) setFound({ query, rows: files });
      if (!hasSymbols) return;
      await new Promise((resolve) => setTimeout(resolve, SYMBOL_DELAY_MS));
      if (!isWanted) return;
      const symbols = await suggest('symbols');
      if (isWanted) setFound({ query, rows: [...files, ...symbols] });
    };
    find().catch((error: Error) => {
      if (isWanted) setFound({ query, rows: [], error: error.message });
    });
    return () => {
      isWanted = false;
    };
  }, [query]);

  return { rows: found?.rows ?? [], isPending: found?.query !== query, error: found?.error };
}
