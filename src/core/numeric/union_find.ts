/** Disjoint sets of the numbers below `size`. Each set is named by its smallest member. */
export class UnionFind {
  readonly #parents: Int32Array;

  constructor(size: number) {
    this.#parents = new Int32Array(size);
    for (let item = 0; item < size; item++) this.#parents[item] = item;
  }

  find(item: number): number {
    const parents = this.#parents;
    while (parents[item] !== item) item = parents[item] = parents[parents[item]];
    return item;
  }

  /** Joins two sets; false if they were one already. */
  union(a: number, b: number): boolean {
    const rootA = this.find(a), rootB = this.find(b);
    this.#parents[Math.max(rootA, rootB)] = Math.min(rootA, rootB);
    return rootA !== rootB;
  }
}
