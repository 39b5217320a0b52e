// Files of npm packages that are not code.
// Importing a file of the font's package is what makes Deno fetch it along with the code.
import "@expo-google-fonts/pt-sans/metadata.json" with { type: "json" };

const FONTS = ["400Regular/PTSans_400Regular.ttf", "700Bold/PTSans_700Bold.ttf"];

export function readPackaged(specifier: string): Promise<Uint8Array> {
  return Deno.readFile(new URL(import.meta.resolve(specifier)));
}

/** PT Sans, regular and bold. */
export function bundledFonts(): Promise<Uint8Array[]> {
  return Promise.all(FONTS.map((file) => readPackaged(`@expo-google-fonts/pt-sans/${file}`)));
}
