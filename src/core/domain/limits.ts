const MIB = 1024 * 1024;

/** Input past one of these is refused at once, with the limit named. */
export const LIMITS = {
  /**
   * The largest file that is read, edited or copied by a snapshot. A larger one is streamed to the
   * store only when it is moved, or about to be removed or replaced.
   */
  fileBytes: 32 * MIB,
  /** A larger file is not read to be named: its size and times stand for its bytes. */
  hashedBytes: 256 * MIB,
  diffBytes: 4 * MIB,
  taskCharacters: 100_000,
  /** For one message. */
  attachments: 10,
  images: 5,
  /** A longer text is not refused: its middle is cut out. */
  attachedCharacters: 20_000,
  /** The editor takes no longer text, and no larger image to scale down. */
  attachableCharacters: 1_000_000,
  pastedImageBytes: 20 * MIB,
  imageBytes: 3 * MIB,
  /** In pixels. */
  imageSide: 2000,
  /** What is kept of a command's output: its head and its tail. */
  outputBytes: MIB,
  /**
   * One reply of a model as it is on the wire, where a token takes some 250 bytes, and the calls in
   * it.
   */
  replyBytes: 64 * MIB,
  replyCalls: 1000,
  files: 1_000_000,
  /** For one workspace. Past either of these, the oldest runs that await no review are pruned. */
  storeBytes: 2048 * MIB,
  storedRuns: 100,
} as const;
