import { createHash } from "node:crypto";
import { isAbsolute } from "node:path";
import * as z from "zod";
import { LecternError } from "../../../base/errors.js";
import { hiding, SECRET_NAME } from "../secrets.js";

const texts = z.record(z.string(), z.coerce.string());

const serverSchema = z
  .looseObject({
    command: z.string().min(1).optional(),
    args: z.array(z.string()).optional(),
    env: texts.optional(),
    cwd: z.string().optional(),
    url: z.url({ protocol: /^https?$/ }).optional(),
    headers: texts.optional(),
    /** Only "sse" changes anything: it is the transport before Streamable HTTP. */
    type: z.string().optional(),
    disabled: z.boolean().optional(),
  })
  .refine(({ command, url }) => !command !== !url, 'give either a "command" or a "url"');

/** What most MCP clients take. Their own fields, such as a list of tools to approve, are kept and ignored. */
export const configSchema = z.looseObject({
  mcpServers: z.record(z.string().trim().min(1).max(64), serverSchema),
});

export type ServerConfig = z.infer<typeof serverSchema>;

/** All that decides which server is reached. Its name is no part of that. */
export const identityOf = ({ command, args, env, cwd, url, headers }: ServerConfig): string =>
  createHash("sha256")
    .update(JSON.stringify([command, args, env, cwd, url, headers]))
    .digest("hex");

const VARIABLE = /\$\{(?:env:)?(\w+)\}/g;

/** Puts the environment's values in place of `${NAME}`, so that the file need hold no secret. */
export const expanded = (config: ServerConfig): ServerConfig =>
  JSON.parse(JSON.stringify(config), (_, value: unknown) =>
    typeof value !== "string"
      ? value
      : value.replace(VARIABLE, (_, name: string) => {
          if (process.env[name] !== undefined) return process.env[name];
          throw new LecternError("unavailable", `The environment has no ${name}.`);
        }),
  ) as ServerConfig;

/** Many hosted servers give each user an address with a key in it. */
const KEY_IN_PATH = /(?<=[^/]\/)(?=[^/]*\d)[\w=-]{20,}/g;

/** Gives the function that takes a server's secrets out of a text. Any variable or header may be one, unless it is a path. */
export function secretsHidden(config: ServerConfig): (text: string) => string {
  const { args = [], env = {}, headers = {}, url } = config;
  const isSecretOption = (arg = "") => /^-[^=]*$/.test(arg) && SECRET_NAME.test(arg);
  const passwordsIn = (text: string) =>
    [...text.matchAll(/:\/\/[^/:@]*:([^@/]+)@/g)].map(([, password]) => password!);
  // Docker takes `-e NAME=value`, and a bridge to a remote server takes `--header "Name: value"`.
  const assignedIn = (arg: string) =>
    [...arg.matchAll(/([\w-]+)(?:=|: ?)(?=(.+))/g)].flatMap(([, name, value]) =>
      SECRET_NAME.test(name!) ? [value!, value!.split(" ").at(-1)!] : [],
    );
  const addresses = [...args, url ?? ""].filter((text) => /^https?:/.test(text));
  const named = [...JSON.stringify(config).matchAll(VARIABLE)].map(
    ([, name]) => [name!, process.env[name!] ?? ""] as const,
  );
  return hiding([
    ...[...Object.entries(env), ...named].flatMap(([name, value]) =>
      isAbsolute(value) && !SECRET_NAME.test(name) ? [] : value,
    ),
    ...Object.values(headers).flatMap((value) => [value, value.split(" ").at(-1)!]),
    ...args.filter((arg, at) => !arg.startsWith("--") && isSecretOption(args[at - 1])),
    ...args.filter((arg) => !addresses.includes(arg)).flatMap(assignedIn),
    ...addresses.flatMap((address) => address.match(KEY_IN_PATH) ?? []),
    ...args.flatMap((arg) => /\bBearer (\S+)/.exec(arg)?.[1] ?? []),
    ...[...args, ...Object.values(env), url ?? ""].flatMap(passwordsIn),
    ...[...args, url ?? ""].flatMap((text) =>
      [...text.matchAll(/[?&][\w-]+=([^&\s]+)/g)].map(([, value]) => value!),
    ),
  ]);
}

/** Its command or its address, fit to show. */
export const targetOf = (config: ServerConfig): string =>
  config.url
    ? new URL(config.url).origin
    : secretsHidden(config)([config.command, ...(config.args ?? [])].join(" "));
