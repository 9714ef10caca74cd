/** A list of 32-bit offsets that grows. It takes half the memory of an array, and none of the heap. */
export class Offsets {
  items: Uint32Array = new Uint32Array(16);
  length = 0;

  push(offset: number): void {
    if (this.length === this.items.length) this.reserve(1);
    this.items[this.length++] = offset;
  }

  append(offsets: ArrayLike<number>): void {
    if (this.length + offsets.length > this.items.length) this.reserve(offsets.length);
    this.items.set(offsets, this.length);
    this.length += offsets.length;
  }

  /** Valid until the list next changes. */
  view(from = 0): Uint32Array {
    return this.items.subarray(from, this.length);
  }

  private reserve(more: number): void {
    const items = new Uint32Array(Math.max(this.length + more, this.length * 2));
    items.set(this.items);
    this.items = items;
  }
}
