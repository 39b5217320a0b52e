// Remakes the pictures of the docs: `deno task gallery [topic …]`.
import { fileURLToPath } from "node:url";
import { requireKnown } from "../declaration/names.ts";

const folder = fileURLToPath(new URL("../../docs/images", import.meta.url));
const topics = [...Deno.readDirSync(new URL("gallery", import.meta.url))]
  .filter(({ name }) => name.endsWith(".ts")).map(({ name }) => name.slice(0, -3)).sort();
for (const topic of Deno.args) requireKnown(topic, topics, "topic");
for (const topic of Deno.args.length > 0 ? Deno.args : topics) {
  const module: { default?: (folder: string) => Promise<void> } = await import(
    `./gallery/${topic}.ts`
  );
  if (!module.default) continue;
  console.log(topic);
  await module.default(folder);
}
