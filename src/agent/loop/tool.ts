import { z } from "zod";
import { messageOf } from "../../base/errors.js";
import { validate } from "../../base/validate.js";
import type { ToolCall, ToolSpec } from "../../inference/chat/chat-model.js";
import type { Run } from "./model-call.js";
import { looseJson } from "./text-calls.js";

export interface Observation {
  text: string;
  /** The call brought nothing that the model had not seen, so the loop should end. */
  nothingNew?: boolean;
}

export interface Tool<Input extends z.ZodObject = z.ZodObject> {
  name: string;
  /** Part of every prompt: keep it short. */
  description: string;
  input: Input;
  /** What it throws is told to the model. Text beyond `roomTokens` is cut off. */
  run(input: z.output<Input>, roomTokens: number): Observation | Promise<Observation>;
}

export const tool = <Input extends z.ZodObject>(definition: Tool<Input>): Tool => definition;

/** The tools of one loop: how they are described to a model, and how its calls are checked and run. */
export class Toolbox {
  readonly names: string[];
  readonly specs: ToolSpec[];

  constructor(private readonly tools: Tool[]) {
    this.names = tools.map(({ name }) => name);
    this.specs = tools.map(({ name, description, input }) => {
      const { $schema, ...parameters } = z.toJSONSchema(input, { io: "input" });
      return { name, description, parameters };
    });
  }

  /** One line for each tool, for a model without native calls. */
  get signatures(): string {
    return this.tools
      .map(
        ({ name, description, input }) => `${name}(${Object.keys(input.shape).join(", ")}): ${description}`,
      )
      .join("\n");
  }

  /** A JSON schema that admits any valid call and nothing else. */
  get callSchema(): Record<string, unknown> {
    return {
      anyOf: this.specs.map(({ name, parameters }) => ({
        type: "object",
        properties: { name: { const: name }, arguments: parameters },
        required: ["name", "arguments"],
      })),
    };
  }

  /** Arguments come as an object, as JSON in a string, or as the bare value of the first. Null means absent. */
  normalised(call: ToolCall): ToolCall {
    let given = call.arguments;
    if (typeof given === "string") {
      const text = given.trim();
      const [first = "input"] = Object.keys(this.find(call.name)?.input.shape ?? {});
      given = text.startsWith("{") ? looseJson(text) : text && { [first]: text.replace(/^["']|["']$/g, "") };
    }
    const fields = typeof given === "object" && given ? Object.entries(given) : [];
    return { ...call, arguments: Object.fromEntries(fields.filter(([, value]) => value !== null).sort()) };
  }

  /** Throws only when the run is stopped. */
  async run({ recorder, signal, emit }: Run, call: ToolCall, roomTokens: number): Promise<Observation> {
    const { name } = call;
    const at = recorder.elapsed;
    emit({ type: "working", on: "tool", detail: name });
    let outcome: "ok" | "invalid" | "failed" = "invalid";
    let observation: Observation;
    try {
      const tool = this.find(name);
      if (!tool) throw new Error(`There is no tool called ${name}. The tools are: ${this.names.join(", ")}.`);
      const input = validate(tool.input, call.arguments, `Wrong arguments for ${name}`);
      outcome = "failed";
      observation = await tool.run(input, roomTokens);
      outcome = "ok";
    } catch (error) {
      signal.throwIfAborted();
      observation = { text: `Error: ${messageOf(error)}` };
    }
    recorder.add(
      { kind: "tool", name, arguments: call.arguments, observation: observation.text, outcome },
      at,
    );
    return observation;
  }

  private find(name: string): Tool | undefined {
    return this.tools.find((tool) => tool.name === name);
  }
}
