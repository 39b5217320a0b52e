// Few cells are flats or saddles, so they are looked for eight at a time.

/** Lists the cells from `start` up to `end` whose byte has a bit of `mask`; returns their number. */
export function listFlagged(
  bytes: Uint8Array,
  mask: number,
  start: number,
  end: number,
  list: Int32Array,
): number {
  const view = new DataView(bytes.buffer, bytes.byteOffset), masks = mask * 0x01010101 | 0;
  let count = 0, cell = start;
  for (; cell + 8 <= end; cell += 8) {
    if (((view.getInt32(cell, true) | view.getInt32(cell + 4, true)) & masks) === 0) continue;
    for (let at = cell; at < cell + 8; at++) {
      list[count] = at;
      count += (bytes[at] & mask) + 255 >> 8;
    }
  }
  for (; cell < end; cell++) if (bytes[cell] & mask) list[count++] = cell;
  return count;
}
