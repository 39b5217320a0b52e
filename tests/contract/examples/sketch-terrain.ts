import { ISLAND } from "../../terrain/sketches.ts";

export default () => ({ ...ISLAND, cellSize: 900 });

export const large = () => ({ ...ISLAND, cellSize: 150 });
