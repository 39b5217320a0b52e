import { touching } from "../../../src/io/file_errors.ts";
import { withStaging, type WriteOptions } from "../../../src/io/staging.ts";
import type { FileContents } from "../../declaration/values.ts";
import { stageContents } from "./outputs.ts";

/** Saves a file output, such as a planet's state or a heightmap, along with its sidecars. */
export async function writeContents(
  path: string,
  contents: FileContents,
  options: WriteOptions = {},
): Promise<void> {
  await withStaging(
    options,
    (staging) => touching("write", path, () => stageContents(staging, path, contents)),
  );
}
