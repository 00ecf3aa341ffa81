/** The name of a variable, a header or an option that holds a secret. */
export const SECRET_NAME = /key|token|secret|passw|credential|cookie|auth(?!_sock|ority)/i;

/** Anything shorter would be found in ordinary text. */
const SHORTEST = 6;

/** Gives the function that takes these secrets out of a text, also where JSON has escaped them. */
export function hiding(secrets: string[]): (text: string) => string {
  const forms = secrets
    .filter(({ length }) => length >= SHORTEST)
    .flatMap((secret) => [secret, JSON.stringify(secret).slice(1, -1)])
    .sort((a, b) => b.length - a.length);
  return (text) => forms.reduce((rest, secret) => rest.replaceAll(secret, "[secret]"), text);
}
