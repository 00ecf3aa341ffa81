import { totalmem } from "node:os";
import { withDeadline } from "../../base/async.js";
import { LecternError, messageOf } from "../../base/errors.js";
import type { SettingsFile } from "../../settings/settings-file.js";
import { cloudOrigin, remoteOrigin, requireConsent } from "../consent.js";
import { ollamaChat, ollamaChatModels } from "../ollama/chat.js";
import { ollamaUrl } from "../ollama/client.js";
import { OLLAMA_PREFIX } from "../ollama/embedder.js";
import { memoryNeeded, pull, type PullProgress, suggestModels } from "../ollama/pull.js";
import { OllamaServer } from "../ollama/server.js";
import { openaiChat, openaiChatModels, openaiModelInfo } from "../openai/chat.js";
import { OPENAI_PREFIX, openaiRemote, openaiUrl } from "../openai/client.js";
import type { ChatModel, ChatModelList, ModelInfo, OllamaState, RemoteServer } from "./chat-model.js";
import { watched } from "./watchdog.js";

const LIST_MS = 15_000;
const NO_MODEL = "none";

interface Installed {
  ollama: OllamaState;
  models: ModelInfo[];
}

/** The model that a name stands for, or why there is none and the cure. */
type Choice = { info: ModelInfo; notice?: never } | { info?: never; notice: string };

/** The models that can answer, on Ollama or on an OpenAI-compatible server. */
export class ChatModels {
  private readonly closing = new AbortController();
  private readonly server = new OllamaServer(this.closing.signal);

  constructor(private readonly settings: SettingsFile) {}

  async list(): Promise<ChatModelList> {
    const { openaiUrl, chatModel, agreedServers } = this.settings.current;
    const installed = await this.installed(true);
    const { info, notice } = await this.choose(chatModel, () => Promise.resolve(installed));
    const notices = notice ? [notice] : [];
    const remote = openaiUrl && remoteOrigin(openaiUrl);
    const served =
      openaiUrl && (!remote || agreedServers.includes(remote))
        ? await openaiChatModels(openaiUrl, this.deadline()).catch((error: unknown) => {
            notices.push(`The models at ${openaiUrl} cannot be listed (${messageOf(error)}).`);
            return [];
          })
        : [];
    const models = [...installed.models, ...served].map((model) => this.limited(model));
    return { ollama: installed.ollama, models, current: info?.name ?? null, notices };
  }

  /** The name of the model that would answer now. It starts nothing. */
  async current(): Promise<string | null> {
    const { info } = await this.choose(this.settings.current.chatModel, () => this.installed(false));
    return info?.name ?? null;
  }

  /** A model that is named must exist. Where the settings' own does not, the notice says why. */
  async open(named?: string): Promise<{ model?: ChatModel; notice?: string }> {
    const settings = this.settings.current;
    const choice = await this.choose(named || settings.chatModel, () => this.installed(true));
    if (!choice.info) {
      if (named && named !== NO_MODEL) throw new LecternError("unavailable", choice.notice);
      return choice;
    }
    const info = this.limited(choice.info);
    requireConsent(settings, info.remote);
    if (info.name.startsWith(OPENAI_PREFIX))
      return {
        model: watched(openaiChat(settings.openaiUrl, info), settings.openaiUrl, settings.modelTimeout),
      };
    requireConsent(settings, remoteOrigin(ollamaUrl()));
    return { model: watched(ollamaChat(info), ollamaUrl(), settings.modelTimeout) };
  }

  /** The largest installed model that is smaller than this one. */
  async smallerThan({ bytes = 0 }: ModelInfo): Promise<string | undefined> {
    const { models } = await this.installed(false);
    return largestFirst(models).find((model) => model.bytes! < bytes)?.name;
  }

  async pull(
    model: string,
    signal: AbortSignal,
    onProgress: (progress: PullProgress) => void,
  ): Promise<void> {
    const ollama = await this.server.start();
    if (ollama !== "running") throw new LecternError("unavailable", whyNoOllama(ollama));
    await pull(model, signal, onProgress);
  }

  /** Those that the settings would send text to, and those that were agreed to before. */
  async remoteServers(): Promise<RemoteServer[]> {
    const { openaiUrl, chatModel, embedder, agreedServers } = this.settings.current;
    const { info } = await this.choose(chatModel, () => this.installed(false));
    const usesOllama = !chatModel.startsWith(OPENAI_PREFIX) || embedder.startsWith(OLLAMA_PREFIX);
    const origins = [
      info?.remote,
      usesOllama && remoteOrigin(ollamaUrl()),
      openaiUrl && openaiRemote(openaiUrl, embedder),
      ...agreedServers,
    ].filter((origin): origin is string => Boolean(origin));
    return [...new Set(origins)].map((origin) => ({ origin, agreed: agreedServers.includes(origin) }));
  }

  close(): Promise<void> {
    this.closing.abort();
    return this.server.close();
  }

  private async installed(start: boolean): Promise<Installed> {
    const running = async (): Promise<Installed> => ({
      ollama: "running",
      models: await ollamaChatModels(this.deadline()),
    });
    return running().catch(async () => {
      const ollama = await (start ? this.server.start() : this.server.state());
      const none = { ollama, models: [] };
      return ollama === "running" ? running().catch(() => none) : none;
    });
  }

  private async choose(name: string, installed: () => Promise<Installed>): Promise<Choice> {
    if (name === NO_MODEL) return { notice: 'The chat model is "none", so answers are quotations.' };
    if (name.startsWith(OPENAI_PREFIX))
      try {
        return { info: openaiModelInfo(openaiUrl(this.settings.current), name) };
      } catch (error) {
        return { notice: messageOf(error) };
      }
    const { ollama, models } = await installed();
    if (ollama !== "running") return { notice: whyNoOllama(ollama) };
    const wanted = name.replace(/^ollama:|:latest$/g, "");
    const info = name
      ? models.find((model) => model.name.toLowerCase() === wanted.toLowerCase())
      : best(models);
    if (info) return { info };
    const cure = `run "ollama pull ${wanted || suggestModels().best}"`;
    const others = models.length ? `, or choose from: ${models.map((model) => model.name).join(", ")}` : "";
    return {
      notice: `Ollama has no ${name ? `chat model called ${name}` : "local chat model"}: ${cure}${others}.`,
    };
  }

  private limited(info: ModelInfo): ModelInfo {
    return { ...info, contextTokens: Math.min(info.contextTokens, this.settings.current.contextTokens) };
  }

  private deadline(): AbortSignal {
    return withDeadline(this.closing.signal, LIST_MS);
  }
}

/** Cloud models have no size, and so are never among them. */
const largestFirst = (models: ModelInfo[]) =>
  models.filter(({ bytes, name }) => bytes && !cloudOrigin(name)).sort((a, b) => b.bytes! - a.bytes!);

/** The largest that leaves the machine some memory, one with tool calls if there is any. */
function best(models: ModelInfo[]): ModelInfo | undefined {
  const local = largestFirst(models);
  const fitting = local.filter(({ bytes }) => memoryNeeded(bytes!) < totalmem() * 0.7);
  return fitting.find(({ tools }) => tools) ?? fitting[0] ?? local.at(-1);
}

const whyNoOllama = (state: OllamaState) =>
  state === "missing"
    ? `Ollama is not installed. Get it from https://ollama.com/download, then run "ollama pull ${suggestModels().best}".`
    : `Ollama does not answer at ${ollamaUrl()}. Start it with "ollama serve", or check OLLAMA_HOST.`;
