import { DataError } from "../../core/errors.ts";
import { asFileError } from "../file_errors.ts";

/** Bytes that can be read in any order. */
export interface ByteSource {
  /** The file's name, for messages. */
  readonly path: string;
  readonly size: number;
  readInto(target: Uint8Array, offset: number): void;
  close(): void;
}

export function openBytes(path: string): ByteSource {
  const guarded = <T>(action: () => T): T => {
    try {
      return action();
    } catch (error) {
      throw asFileError(error, "read", path);
    }
  };
  const file = guarded(() => Deno.openSync(path));
  return {
    path,
    size: file.statSync().size,
    readInto: (target, offset) =>
      guarded(() => {
        file.seekSync(offset, Deno.SeekMode.Start);
        for (let done = 0; done < target.length;) {
          const count = file.readSync(target.subarray(done));
          if (!count) throw cutShort(path);
          done += count;
        }
      }),
    close: () => file[Symbol.dispose](),
  };
}

export function bytesInMemory(bytes: Uint8Array, path: string): ByteSource {
  return {
    path,
    size: bytes.length,
    readInto: (target, offset) => target.set(bytes.subarray(offset, offset + target.length)),
    close(): void {},
  };
}

export function cutShort(path: string): DataError {
  return new DataError(
    `${path} is truncated or damaged: its header points past the end of the file. ` +
      "Download or copy it again.",
  );
}

export function readRange(source: ByteSource, offset: number, length: number): Uint8Array {
  if (!(offset + length <= source.size)) throw cutShort(source.path);
  const bytes = new Uint8Array(length);
  source.readInto(bytes, offset);
  return bytes;
}
