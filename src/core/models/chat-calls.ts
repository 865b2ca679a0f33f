import * as z from 'zod';
import { ifValid, JsonProgress } from './json';
import { argumentsText } from './protocol';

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
  /** The call before it, if nothing tells the two apart: this may be no call at all, but the server repeating that one. */
  twin?: StreamedCall;
}

/** Joins fragments into calls. Neither `index` nor `id` can be trusted alone: servers omit, repeat and blank both. */
export class CallAccumulator {
  private readonly all: StreamedCall[] = [];
  private readonly byIndex = new Map<number, StreamedCall>();
  private readonly byId = new Map<string, StreamedCall>();

  get count(): number {
    return this.all.length;
  }

  get calls(): StreamedCall[] {
    return this.all.filter((call) =>
      call.twin
        ? !['', call.twin.arguments].includes(call.arguments)
        : call.name !== '' || call.arguments !== '',
    );
  }

  add(fragment: CallFragment): void {
    const name = fragment.function?.name ?? '';
    const text = argumentsText(fragment.function?.arguments);
    const known = this.candidateFor(fragment);
    const call = known && !opensAnother(known, fragment) ? known : this.open(fragment, known);
    if (name !== call.name) call.name += name;
    // A placeholder "{}" may come ahead of the real arguments.
    if (call.arguments === '{}' && text.startsWith('{'))
      Object.assign(call, { arguments: '', progress: new JsonProgress() });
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
    const twin =
      previous?.name === given?.name && (!id || id === previous?.id) ? previous : undefined;
    const call: StreamedCall = {
      index,
      id,
      name: '',
      arguments: '',
      progress: new JsonProgress(),
      twin,
    };
    this.all.push(call);
    if (index !== undefined) this.byIndex.set(index, call);
    if (id) this.byId.set(id, call);
    return call;
  }
}

function opensAnother(call: StreamedCall, { id, function: given }: CallFragment): boolean {
  const hasNewId = Boolean(id && call.id && id !== call.id);
  const isWhole = call.progress.state === 'closed';
  if (!given?.name || !call.name) return hasNewId && isWhole;
  if (hasNewId || isWhole) return true;
  // Another name is another call, unless it is the rest of a name that came in pieces.
  return given.name !== call.name && (call.arguments !== '' || Boolean(given.arguments));
}
