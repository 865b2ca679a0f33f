import { wholeMessage } from '../context';
import { imagesAmong, type NewImage, type StoredImage } from '../domain/attachments';
import {
  attachmentsIn,
  type ConversationItem,
  type Model,
  type ModelError,
  type ModelErrorKind,
  type UserItem,
} from '../domain/model';
import type { RunContext } from '../evidence';
import { listed } from '../util/wording';

interface Sendable {
  items: ConversationItem[];
  /** The hashes of the images that are left out. */
  withheld: string[];
}

/** Images that a request goes without, to see whether they are why it failed. */
interface Trial {
  images: StoredImage[];
  failure: ModelError;
}

/**
 * Puts attachments into the form in which one model is sent them. Few services say whether a model
 * takes images, and each words its refusal differently, so that is found out by leaving them out.
 */
export class AttachmentSender {
  /** By hash. */
  readonly #accepted = new Set<string>();
  readonly #withheld = new Set<string>();
  /** Failures that came without the images too, since the last reply. */
  readonly #unrelated = new Set<ModelErrorKind>();
  #trial: Trial | undefined;
  #sendable = new WeakMap<UserItem, UserItem>();

  constructor(
    private readonly run: RunContext,
    private readonly model: Model,
  ) {}

  async sendable(items: readonly ConversationItem[]): Promise<Sendable> {
    const sendable = [...items];
    for (const [index, item] of items.entries()) {
      if (item.role !== 'user' || !item.attachments) continue;
      const whole = this.#sendable.get(item) ?? (await this.#withContents(item));
      this.#sendable.set(item, whole);
      sendable[index] = whole;
    }
    return { items: sendable, withheld: [...this.#withheld] };
  }

  /** The model has answered these items. */
  noteReply(items: readonly ConversationItem[]): void {
    for (const { hash } of this.#untried(items)) this.#accepted.add(hash);
    this.#unrelated.clear();
    if (!this.#trial) return;
    const { images, failure } = this.#trial;
    this.#trial = undefined;
    this.#tell(images, `${this.model.name} did not take a request with an image`, failure.message);
  }

  /** For a failure that waiting will not mend. Whether the request should go again. */
  triesWithoutImages(failure: ModelError, items: readonly ConversationItem[]): boolean {
    if (this.#trial?.failure.kind === failure.kind) {
      for (const { hash } of this.#trial.images) this.#withheld.delete(hash);
      this.#unrelated.add(failure.kind);
      this.#trial = undefined;
      this.#sendable = new WeakMap();
    }
    const images = this.#untried(items);
    if (images.length === 0 || this.#unrelated.has(failure.kind)) return false;
    for (const { hash } of images) this.#withheld.add(hash);
    this.#trial = { images, failure };
    this.#sendable = new WeakMap();
    return true;
  }

  #untried(items: readonly ConversationItem[]): StoredImage[] {
    const isUntried = ({ hash }: StoredImage): boolean =>
      !this.#accepted.has(hash) && !this.#withheld.has(hash);
    return imagesAmong(attachmentsIn(items)).filter(isUntried);
  }

  async #withContents(item: UserItem): Promise<UserItem> {
    const wanted = imagesAmong(item.attachments).filter(({ hash }) => !this.#withheld.has(hash));
    const images = await this.#load(wanted);
    return { role: 'user', text: wholeMessage(item, this.#withheld), images };
  }

  async #load(images: StoredImage[]): Promise<NewImage[]> {
    if (this.model.isTextOnly) {
      this.#withhold(images, `${this.model.name} takes no images`);
      return [];
    }
    const loaded: NewImage[] = [];
    for (const image of images) {
      const data = await this.run.store.image(this.run.log.state.id, image.hash);
      if (data) loaded.push({ ...image, data });
      else this.#withhold([image], 'An image is missing from the store');
    }
    return loaded;
  }

  #withhold(images: StoredImage[], cause: string): void {
    for (const { hash } of images) this.#withheld.add(hash);
    if (images.length > 0) this.#tell(images, cause);
  }

  #tell(images: StoredImage[], cause: string, detail = ''): void {
    const labels = listed(images.map(({ label }) => label));
    const text = `${cause}, so the run goes on without ${labels}. Say in words what matters in it.`;
    this.run.log.record({ type: 'notice', text: `${text}\n${detail}`.trim() });
  }
}
