import { messageOf } from "../../base/errors.js";
import type { Host } from "../../base/processes/host.js";
import type { ChatModel, ToolSpec } from "../../inference/chat/chat-model.js";
import type { Store } from "../../store/store.js";
import { plain } from "../evidence.js";
import { Budget, clipped } from "../loop/budget.js";
import type { Task } from "../loop/loop.js";
import { specOf, type Tool } from "../loop/tool.js";
import type { Reading } from "../reading.js";
import type { Asking } from "../replies/reply.js";
import { runCode } from "./code/run-code.js";
import { EXAMPLE, isLongSheet, sheetsNote } from "./code/sheets-note.js";
import {
  aggregates,
  asksTheTime,
  asksToCalculate,
  dependsOnToday,
  mentionsPicture,
  spansRows,
} from "./cues.js";
import type { OutsideTools } from "./outside.js";
import { canBeSeen, cannotSee, isPicture, lookAt } from "./pictures.js";
import { listSkills, skillsFor, skillsNote, useSkill } from "./skills.js";

/** Of the prompt's room, for describing tools from outside. */
const OUTSIDE_SHARE = 0.3;

/** As "Monday, 4 January 2027, 14:05 (Europe/Paris)". The month is a word, which no model misreads. */
export function localTime(now = new Date()): string {
  const part = (options: Intl.DateTimeFormatOptions) => now.toLocaleString("en-GB", options);
  const { timeZone } = Intl.DateTimeFormat().resolvedOptions();
  return `${part({ weekday: "long" })}, ${part({ dateStyle: "long" })}, ${part({ timeStyle: "short" })} (${timeZone})`;
}

/** What an outside tool says is evidence of its own, and as little trusted as a document's text. */
const asEvidence = (tool: Tool, reading: Reading): Tool => ({
  ...tool,
  description: plain(tool.description),
  async run(input, room) {
    const safe = (text: string) => plain(clipped(text, room));
    try {
      const { text, outcome = "ok" } = await tool.run(input, room);
      if (outcome !== "ok") return { text, outcome };
      reading.evidence.addComputed(safe(text), []);
      reading.onTopic = true;
      return { text: safe(text) };
    } catch (error) {
      return { text: `Error: ${safe(messageOf(error))}`, outcome: "failed" };
    }
  },
});

/** What one question gets beyond the library's tools. A plain question gets nothing, so its prompt is no longer. */
export class Extras {
  /** What the answer had to do without. */
  readonly notices: string[] = [];
  outsideTools: ToolSpec[] = [];

  constructor(
    private readonly library: { store: Store; host: Host },
    private readonly outside: OutsideTools,
  ) {}

  /** Call it after the app's searches. `asked` is the question with its rewritten forms. */
  async choose(
    asking: Asking,
    model: ChatModel,
    asked: string,
  ): Promise<Required<Pick<Task, "extraTools" | "notes">> & Pick<Task, "approver" | "firstCall">> {
    const { store, host } = this.library;
    const { input, reading, settings, signal, recorder } = asking;
    const extraTools: Tool[] = [];
    const notes: string[] = [];

    const sheets = spansRows(asked) || asksToCalculate(asked) ? sheetsNote(store, reading, asked) : "";
    const needsTable = sheets !== "" && aggregates(input.question) && isLongSheet(reading);
    // A model without native calls would not think of calling, and would make the figures up.
    const mustCompute = needsTable && !model.info.tools;
    const code = runCode(host, asking, reading, {
      question: input.question,
      needsTable,
      notices: this.notices,
    });
    if (sheets || asksToCalculate(asked)) {
      extraTools.push(code);
      if (mustCompute) notes.push(EXAMPLE);
      notes.push(sheets || "Do any arithmetic with run_code.");
    }

    const best = reading.searches[0]?.passages[0];
    if (mentionsPicture(asked) && !input.pictures) {
      if (model.info.vision && reading.files().some(canBeSeen))
        extraTools.push(lookAt(host, signal, reading));
      else if (best && canBeSeen(best))
        this.notices.push(`Only the documents' text was read. ${cannotSee(model.info.name)}`);
    } else if (model.info.vision && best && isPicture(best)) extraTools.push(lookAt(host, signal, reading));

    const skills = skillsFor((await listSkills(store.folder, settings)).skills, asked);
    if (skills.length) {
      extraTools.push(useSkill(skills));
      notes.push(skillsNote(skills));
    }

    if (input.now && (dependsOnToday(asked) || asksTheTime(asked))) {
      const today = `Today's date and the current time: it is now ${input.now}.`;
      notes.push(today);
      reading.evidence.addComputed(today, []);
      reading.onTopic ||= asksTheTime(asked);
    }

    const roomTokens = new Budget(model.info, input.think).prompt * OUTSIDE_SHARE;
    const outside = await this.outside.offer(
      { question: asked, onTopic: reading.onTopic, roomTokens },
      asking,
    );
    this.notices.push(...outside.notices);
    this.outsideTools = outside.tools.map(specOf);
    extraTools.push(...outside.tools.map((tool) => asEvidence(tool, reading)));
    if (outside.tools.length)
      notes.push("If the passages do not answer it, use a tool, and answer from its result.");

    if (extraTools.length)
      recorder.decide("offer-tools", `These may matter: ${extraTools.map(({ name }) => name).join(", ")}.`);
    return { extraTools, notes, firstCall: mustCompute ? code : undefined, approver: this.outside.approver };
  }
}
