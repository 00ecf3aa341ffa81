import { isAbsolute } from "node:path";
import * as z from "zod";

const whole = (min: number, max: number) => z.int().min(min).max(max);

/** Each description is shown by `lectern config`. */
export const settingsSchema = z.strictObject({
  chatModel: z
    .string()
    .default("")
    .describe('The model that answers. Empty picks an installed local one; "none" only quotes.'),
  temperature: z.number().min(0).max(2).default(0.1).describe("How freely the chat model chooses its words."),
  topP: z.number().gt(0).max(1).default(0.9).describe("The share of likely words that it chooses among."),
  contextTokens: whole(1024, 1_000_000)
    .default(8192)
    .describe("The most that the chat model reads and writes at once."),
  maxSteps: whole(1, 50).default(6).describe("The most model calls for one answer."),
  parallelSections: whole(0, 16)
    .default(0)
    .describe(
      "Sections of a report that are researched at once. 0 goes by what the server is known to allow.",
    ),
  modelTimeout: z
    .number()
    .positive()
    .max(290)
    .default(240)
    .describe("Seconds to wait for a reply to start. A pause in it may last a quarter of that."),
  memory: z.boolean().default(true).describe("Keep what you say about yourself for later chats."),
  terminal: z.boolean().default(false).describe("Let the model run commands. It must ask before each one."),
  toolTimeout: z
    .number()
    .positive()
    .max(3600)
    .default(60)
    .describe("Seconds that an MCP server or a command gets for one call."),
  skillFolders: z
    .array(z.string().refine(isAbsolute, "give its full path"))
    .default([])
    .describe("Folders of skills, besides the library's own."),
  disabledSkills: z.array(z.string()).default([]).describe("The names of the skills that are never offered."),
  traceMegabytes: whole(1, 100_000).default(200).describe("The oldest traces are deleted beyond this size."),
  openaiUrl: z
    .union([
      z.literal(""),
      z
        .url({ protocol: /^https?$/ })
        .refine((url) => !/^[^/]*\/\/[^/]*@|\?/.test(url), "it cannot hold a key or a query"),
    ])
    .default("")
    .describe(
      'An OpenAI-compatible server, such as http://127.0.0.1:8080/v1. Its models are called "openai:NAME".',
    ),
  agreedServers: z
    .array(z.string())
    .default([])
    .describe("The servers off this machine that may be sent your documents."),
  embedder: z
    .string()
    .min(1)
    .default("all-MiniLM-L6-v2")
    .describe('A built-in model, "ollama:NAME", "openai:NAME", or "none" to search by keyword alone.'),
  reranker: z.string().min(1).default("ms-marco-MiniLM-L6-v2").describe('A built-in model, or "none".'),
  modelSource: z
    .string()
    .default("")
    .describe(
      "A mirror's URL or a folder to take built-in models from. Empty means HF_ENDPOINT, else the hub.",
    ),
  chunkTokens: whole(40, 300).default(160).describe("The longest passage, in tokens."),
  chunkOverlap: whole(0, 100)
    .default(0)
    .describe("Tokens of the passage before that are indexed with each passage."),
  vectorIndex: z.enum(["chroma", "scan"]).default("chroma").describe('"scan" never starts or calls Chroma.'),
  chromaUrl: z
    .union([z.literal(""), z.url({ protocol: /^https?$/ })])
    .default("")
    .describe("An existing Chroma server. Empty starts a private one. Its token comes from CHROMA_API_KEY."),
  chromaTenant: z.string().min(1).default("default_tenant").describe("The tenant on that server."),
  chromaDatabase: z.string().min(1).default("default_database").describe("The database on that server."),
});

export type Settings = z.infer<typeof settingsSchema>;
