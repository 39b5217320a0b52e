// Checks JSON that we stored ourselves, before anything is built from it.

/** A test of one value, a list of one form, or a record of forms. */
export type Form = ((value: unknown) => boolean) | readonly [Form] | {
  readonly [key: string]: Form;
};

/** The path of the first part that does not fit, such as ".plates.3.area"; else undefined. */
export function misfit(value: unknown, form: Form): string | undefined {
  if (typeof form === "function") return form(value) ? undefined : "";
  const isList = Array.isArray(form);
  if (typeof value !== "object" || !value || isList !== Array.isArray(value)) return "";
  for (const key of Object.keys(isList ? value : form)) {
    const part = misfit(Reflect.get(value, key), Reflect.get(form, isList ? 0 : key));
    if (part !== undefined) return `.${key}${part}`;
  }
}

export function between(least: number, most: number): (value: unknown) => boolean {
  return (value) => typeof value === "number" && value >= least && value <= most;
}

export function whole(least: number, most: number): Form {
  return (value) => Number.isInteger(value) && between(least, most)(value);
}

export function oneOf(...choices: unknown[]): Form {
  return (value) => choices.includes(value);
}

export function tuple(...forms: Form[]): Form {
  return (value) =>
    Array.isArray(value) && value.length === forms.length &&
    forms.every((form, at) => misfit(value[at], form) === undefined);
}

export const isText = (value: unknown): boolean => typeof value === "string";
