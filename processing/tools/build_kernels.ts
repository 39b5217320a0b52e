// Compiles each file of src/compute/assembly to a module of src/compute/kernels. The WebAssembly
// is embedded as text, so loading it needs no permission and survives any way of installing.
import asc from "assemblyscript/asc";
import { settleGenerated } from "./generated_files.ts";

const SOURCES = new URL("../../src/compute/assembly/", import.meta.url);
const FLAGS = "-O3 --runtime stub --noAssert --enable simd,threads --importMemory --sharedMemory " +
  "--initialMemory 1 --maximumMemory 65536 --use abort=";

async function compile(name: string, sources: Map<string, string>): Promise<string> {
  let wasm = "";
  const { error, stderr } = await asc.main([name, "-o", "out.wasm", ...FLAGS.split(" ")], {
    readFile: (file: string) => sources.get(file) ?? null,
    writeFile: (_file: string, contents: Uint8Array | string) => {
      if (typeof contents !== "string") wasm = contents.toBase64();
    },
    listFiles: () => [],
  });
  if (error) throw new Error(`${name}: ${error.message}\n${stderr}`);
  return wasm;
}

const sources = new Map<string, string>();
for (const { name, isFile } of Deno.readDirSync(SOURCES)) {
  // A folder holds the parts of the kernel of its name.
  const parts = isFile ? [] : [...Deno.readDirSync(new URL(name, SOURCES))];
  for (const path of isFile ? [name] : parts.map((part) => `${name}/${part.name}`)) {
    sources.set(path, Deno.readTextFileSync(new URL(path, SOURCES)));
  }
}
const files = new Map<string, string>();
for (const name of sources.keys().filter((path) => !path.includes("/"))) {
  files.set(
    `src/compute/kernels/${name}`,
    `// Built from ../assembly/${name} by \`deno task kernels\`.\n` +
      `export const WASM: string = "${await compile(name, sources)}";\n`,
  );
}
settleGenerated("kernels", ["src/compute/kernels"], files);
