/** The release, as in deno.json. */
export const VERSION = "0.3.0";
