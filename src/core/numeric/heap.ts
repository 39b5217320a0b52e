/** A binary min-heap of whole numbers. Of equal priorities, the smaller item leaves first. */
export class MinHeap {
  size = 0;
  #items = new Int32Array(256);
  #priorities = new Float64Array(256);

  /** The priority of the item that `pop` returns next. */
  get lowest(): number {
    return this.#priorities[0];
  }

  push(item: number, priority: number): void {
    if (this.size === this.#items.length) this.#grow();
    const items = this.#items, priorities = this.#priorities;
    let slot = this.size++;
    while (slot > 0) {
      const parent = (slot - 1) >> 1;
      if (!precedes(priority, item, priorities[parent], items[parent])) break;
      items[slot] = items[parent];
      priorities[slot] = priorities[parent];
      slot = parent;
    }
    items[slot] = item;
    priorities[slot] = priority;
  }

  pop(): number {
    const items = this.#items, priorities = this.#priorities;
    const first = items[0], size = --this.size;
    const item = items[size], priority = priorities[size];
    let slot = 0;
    for (let child = 1; child < size; child = 2 * slot + 1) {
      const right = child + 1;
      if (
        right < size && precedes(priorities[right], items[right], priorities[child], items[child])
      ) child = right;
      if (!precedes(priorities[child], items[child], priority, item)) break;
      items[slot] = items[child];
      priorities[slot] = priorities[child];
      slot = child;
    }
    items[slot] = item;
    priorities[slot] = priority;
    return first;
  }

  #grow(): void {
    const items = new Int32Array(this.size * 2), priorities = new Float64Array(this.size * 2);
    items.set(this.#items);
    priorities.set(this.#priorities);
    this.#items = items;
    this.#priorities = priorities;
  }
}

function precedes(priority: number, item: number, otherPriority: number, other: number): boolean {
  return priority < otherPriority || (priority === otherPriority && item < other);
}
