const HUNK_HEADER = /^@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@/gm;

/** Where a line of a patch's old file is in its new one. The patch has no lines of context. */
export function lineAfterPatch(patch: string, line: number): number {
  let shift = 0;
  for (const [, oldStart, oldCount = 1, newStart, newCount = 1] of patch.matchAll(HUNK_HEADER)) {
    // A hunk that only adds names the line before it.
    const firstAffected = Number(oldStart) + (Number(oldCount) === 0 ? 1 : 0);
    if (line < firstAffected) break;
    if (line < firstAffected + Number(oldCount)) return Math.max(1, Number(newStart));
    shift += Number(newCount) - Number(oldCount);
  }
  return line + shift;
}
