import { LecternError, messageOf } from "../../base/errors.js";

/** Linux's other store forgets at a restart. */
async function keychainEntry(url: string) {
  const { AsyncEntry } = await import("@napi-rs/keyring");
  return new AsyncEntry("Lectern", new URL(url).origin, { linux: { store: "secret-service" } });
}

/** A server's key. The one that is meant for OpenAI goes to no other. */
export async function keyFor(url: string): Promise<string | undefined> {
  const { LECTERN_API_KEY, OPENAI_API_KEY } = process.env;
  const given = LECTERN_API_KEY || (new URL(url).origin === "https://api.openai.com" && OPENAI_API_KEY);
  if (given) return given.trim();
  const kept = keychainEntry(url).then((entry) => entry.getPassword());
  return (await kept.catch(() => null)) ?? undefined;
}

/** An empty key deletes the one that was kept. */
export async function keepKey(url: string, key: string): Promise<void> {
  try {
    const entry = await keychainEntry(url);
    await (key ? entry.setPassword(key) : entry.deleteCredential());
  } catch (error) {
    throw new LecternError(
      "unavailable",
      `The system's keychain cannot be used (${messageOf(error)}). Put the key in LECTERN_API_KEY instead.`,
    );
  }
}
