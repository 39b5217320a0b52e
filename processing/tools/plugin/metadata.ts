// The addresses that the plugin repository asks for. They are those of whoever publishes the ZIP.

export const ADDRESSES = {
  email: { type: "string" },
  homepage: { type: "string" },
  repository: { type: "string" },
  tracker: { type: "string" },
} as const;

export function withAddresses(metadata: string, given: Readonly<Record<string, string>>): string {
  const lines = Object.entries(given).map(([name, address]) => {
    const [form, expected] = name === "email"
      ? [/^[^\s@]+@[^\s@]+$/, "an e-mail address"]
      : [/^https?:\/\/\S+$/, "a web address"];
    if (!form.test(address)) throw new Error(`--${name} must be ${expected}; found "${address}".`);
    // Python's configparser reads the file.
    return `${name}=${address.replaceAll("%", "%%")}\n`;
  });
  return metadata + lines.join("");
}
