import * as z from "zod";
import { messageOf } from "../../base/errors.js";
import { validate } from "../../base/validate.js";
import type { Picture, ToolCall, ToolSpec } from "../../inference/chat/chat-model.js";
import type { ToolStep } from "../../traces/trace.js";
import { type Approver, type Outside, permissionFor } from "./approval.js";
import type { Run } from "./model-call.js";
import { looseJson } from "./text-calls.js";

export interface Observation {
  text: string;
  /** The call brought nothing that the model had not seen, so the loop should end. */
  nothingNew?: boolean;
  /** For the model to look at. */
  picture?: Picture;
  /** The default is `ok`. */
  outcome?: ToolStep["outcome"];
}

export interface Tool<Input extends z.ZodObject = z.ZodObject> {
  name: string;
  /** Part of every prompt: keep it short. */
  description: string;
  /** `library`: it only reads the library. Any other call waits for the user. */
  reach: "library" | Outside;
  input: Input;
  /** The JSON schema that the model is given, where that is not `input`'s. */
  parameters?: ToolSpec["parameters"];
  /** What it throws is told to the model. Text beyond `roomTokens` is cut off. */
  run(input: z.output<Input>, roomTokens: number): Observation | Promise<Observation>;
}

export const tool = <Input extends z.ZodObject>(definition: Tool<Input>): Tool => definition;

export function specOf({ name, description, input, parameters: given }: Tool): ToolSpec {
  const { $schema, ...parameters } = given ?? z.toJSONSchema(input, { io: "input" });
  return { name, description, parameters };
}

const argumentsOf = (spec?: ToolSpec) => Object.keys(spec?.parameters.properties ?? {});

/** The call was not made. It is worded for the model. */
export const DECLINED: Observation = {
  text: "The user did not allow this call. Do not try it again.",
  outcome: "declined",
};

/** The tools of one loop: how they are described to a model, and how its calls are checked and run. */
export class Toolbox {
  readonly names: string[];
  readonly specs: ToolSpec[];

  /** Without an approver, the answer to a call that reaches outside is no. */
  constructor(
    private readonly tools: Tool[],
    private readonly approver?: Approver,
  ) {
    this.names = tools.map(({ name }) => name);
    this.specs = tools.map(specOf);
  }

  /** One line for each tool, for a model without native calls. */
  get signatures(): string {
    return this.specs
      .map((spec) => `${spec.name}(${argumentsOf(spec).join(", ")}): ${spec.description}`)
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
      const [first = "input"] = argumentsOf(this.specs.find(({ name }) => name === call.name));
      given = text.startsWith("{")
        ? looseJson(text)
        : text && { [first]: text.replace(/^(["'])(.*)\1$/s, "$2") };
    }
    const fields = typeof given === "object" && given ? Object.entries(given) : [];
    return { ...call, arguments: Object.fromEntries(fields.filter(([, value]) => value !== null).sort()) };
  }

  /** Throws only when the run is stopped. */
  async run({ recorder, signal, emit }: Run, call: ToolCall, roomTokens: number): Promise<Observation> {
    const { name } = call;
    const at = recorder.elapsed;
    emit({ type: "working", on: "tool", detail: name });
    let fault: ToolStep["outcome"] = "invalid";
    let permission: ToolStep["permission"];
    let observation: Observation;
    try {
      const tool = this.tools.find((tool) => tool.name === name);
      if (!tool) throw new Error(`There is no tool called ${name}. The tools are: ${this.names.join(", ")}.`);
      const input = validate(tool.input, call.arguments, `Wrong arguments for ${name}`);
      fault = "failed";
      if (tool.reach !== "library") {
        const given = await permissionFor({ name, arguments: input }, tool.reach, this.approver);
        signal.throwIfAborted();
        permission = given;
      }
      const isDeclined = permission === "no" || permission === "unasked";
      observation = isDeclined ? DECLINED : await tool.run(input, roomTokens);
    } catch (error) {
      // A call that was allowed may have done its work before the stop, so the trace must have it.
      if (!permission) signal.throwIfAborted();
      observation = { text: `Error: ${messageOf(error)}`, outcome: fault };
    }
    const { text, picture, outcome = "ok" } = observation;
    recorder.add(
      { kind: "tool", name, arguments: call.arguments, observation: text, outcome, permission, picture },
      at,
    );
    signal.throwIfAborted();
    return observation;
  }
}
