import * as z from 'zod';
import { argumentsText, ifValid, JsonProgress } from '../service-json';

export const callFragmentSchema = z.object({
  index: ifValid(z.number()),
  id: ifValid(z.string()),
  function: z.object({ name: z.string().nullish(), arguments: z.unknown().optional() }).nullish(),
  extra_content: z.unknown().optional(),
});
type CallFragment = z.infer<typeof callFragmentSchema>;

export interface StreamedCall {
  index?: number;
  id?: string;
  name: string;
  arguments: string;
  progress: JsonProgress;
  /** Gemini's thought signature. */
  extraContent?: unknown;
  /** The call before it, if the two look alike. The server may only be repeating that one. */
  lookalike?: StreamedCall;
}

/**
 * Joins fragments into calls.
 * Neither `index` nor `id` can be trusted alone: servers omit, repeat and blank both.
 */
export class CallAccumulator {
  private readonly all: StreamedCall[] = [];
  private readonly byIndex = new Map<number, StreamedCall>();
  private readonly byId = new Map<string, StreamedCall>();

  get count(): number {
    return this.all.length;
  }

  get calls(): StreamedCall[] {
    return this.all.filter(isRealCall);
  }

  add(fragment: CallFragment): void {
    const name = fragment.function?.name ?? '';
    const text = argumentsText(fragment.function?.arguments);
    const known = this.candidateFor(fragment);
    const call = known && !opensAnother(known, fragment) ? known : this.open(fragment, known);
    if (name !== call.name) call.name += name;
    // A placeholder "{}" may come ahead of the real arguments.
    if (call.arguments === '{}' && text.startsWith('{')) {
      call.arguments = '';
      call.progress = new JsonProgress();
    }
    call.arguments += text;
    call.progress.add(text);
    call.extraContent ??= fragment.extra_content ?? undefined;
  }

  private candidateFor({ index, id }: CallFragment): StreamedCall | undefined {
    const sameId = id ? this.byId.get(id) : undefined;
    if (index === undefined) return sameId ?? this.all.at(-1);
    return sameId?.index === index ? sameId : this.byIndex.get(index);
  }

  private open(
    { index, id, function: given }: CallFragment,
    previous: StreamedCall | undefined,
  ): StreamedCall {
    const looksAlike = previous?.name === given?.name && (!id || id === previous?.id);
    const call: StreamedCall = {
      index,
      id,
      name: '',
      arguments: '',
      progress: new JsonProgress(),
      lookalike: looksAlike ? previous : undefined,
    };
    this.all.push(call);
    if (index !== undefined) this.byIndex.set(index, call);
    if (id) this.byId.set(id, call);
    return call;
  }
}

function isRealCall(call: StreamedCall): boolean {
  if (call.lookalike) return call.arguments !== '' && call.arguments !== call.lookalike.arguments;
  return call.name !== '' || call.arguments !== '';
}

function opensAnother(call: StreamedCall, { id, function: given }: CallFragment): boolean {
  const hasNewId = Boolean(id && call.id && id !== call.id);
  const isWhole = call.progress.state === 'closed';
  if (!given?.name || !call.name) return hasNewId && isWhole;
  if (hasNewId || isWhole) return true;
  // Another name is another call, unless it is the rest of a name that came in pieces.
  return given.name !== call.name && (call.arguments !== '' || Boolean(given.arguments));
}
