import { join } from "node:path";
import { createCanvas, loadImage } from "@napi-rs/canvas";
import { expect, test } from "vitest";
import { lines, pdf } from "../fixtures/pdf.js";
import { DOCUMENTS } from "../support/agent.js";
import { writeFiles } from "../support/library.js";
import { calling } from "../support/scripted-server.js";
import { agentWithUser, offeredIn } from "./support.js";

const models = [
  { name: "seeing", capabilities: ["tools", "vision"], size: 2e9 },
  { name: "blind", capabilities: ["tools"] },
];
const canvas = createCanvas(3000, 1500);
Object.assign(canvas.getContext("2d"), { fillStyle: "red" }).fillRect(0, 0, 3000, 1500);
const RED = canvas.toBuffer("image/png");
const images = [{ name: "red.png", data: RED.toString("base64") }];

const imagesIn = (request) => request.messages.flatMap(({ images = [] }) => images);
async function sizeOf(jpeg) {
  const { width, height } = await loadImage(Buffer.from(jpeg, "base64"));
  return [width, height];
}

test("an attached picture reaches the model, stays for a follow-up and a retry, and is kept once", async () => {
  const { use, server, lectern } = await agentWithUser({ models });
  const turn = await use("What colour is this?", "It is red.", { images });
  expect(turn).toMatchObject({
    answer: "It is red.",
    found: true,
    notices: [expect.stringContaining("red.png")],
  });
  const [jpeg] = imagesIn(server.requests[0]);
  expect(await sizeOf(jpeg)).toEqual([1400, 700]);
  expect(JSON.stringify(await lectern.call("trace", turn)).split(jpeg)).toHaveLength(2);
  expect(await lectern.call("replay", { traceId: turn.traceId })).toMatchObject({ same: true });

  server.replies = () => "Red.";
  await lectern.call("regenerate", { turnId: turn.id });
  expect(imagesIn(server.requests.at(-1))).toEqual([jpeg]);
  await lectern.call("ask", { chatId: turn.chatId, question: "Is it dark?" });
  expect(imagesIn(server.requests.at(-1))).toEqual([jpeg]);
  await lectern.call("ask", { chatId: turn.chatId, question: "Who serviced the boiler?" });
  expect(imagesIn(server.requests.at(-1))).toEqual([]);
});

test("the model looks at a page of a PDF, and the app says so where it cannot", async () => {
  const report = pdf([lines(["Annual report"], 72, 100), lines(["Figure 1: the harvest by month"], 72, 100)]);
  const { use, server, lectern, root, cli } = await agentWithUser({
    models,
    files: { ...DOCUMENTS, "report.pdf": report },
  });
  const question = "When does the harvest chart peak?";
  const turn = await use(question, calling("look_at", { path: "report.pdf", page: 2 }), {
    answer: "In June.",
  });
  expect(turn).toMatchObject({ found: true, step: { picture: { name: "report.pdf p.2" } } });
  expect(await sizeOf(imagesIn(server.requests[1])[0])).toEqual([1082, 1400]);
  expect((await use(question, calling("look_at", { path: "report.pdf", page: 9 }))).step.observation).toMatch(
    /its last is 2/,
  );

  const blind = await use(question, "The documents do not say.", { model: "blind" });
  expect(blind.notices).toEqual([expect.stringContaining("blind cannot see pictures")]);
  expect(offeredIn(server.requests.at(-1))).toEqual([]);
  writeFiles(root, { "red.png": RED });
  expect(await cli(["ask", question, "--image", join(root, "red.png"), "--model", "blind"])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("blind cannot see pictures"),
  });
  await expect(lectern.call("ask", { question, images: [{ name: "a.png", data: "AAAA" }] })).rejects.toThrow(
    /a.png cannot be attached. It is not a PNG/,
  );
});

test("an OpenAI-compatible server is sent a picture until it refuses one", async () => {
  const settings = ({ openaiUrl }) => ({ openaiUrl, chatModel: "openai:seeing" });
  const { use, server } = await agentWithUser({ models, settings });
  const turn = await use(
    "What colour is this?",
    { status: 400, error: "image input is not supported" },
    { images },
  );
  expect(server.requests[0].messages.at(-1).content[1].image_url.url).toMatch(
    /^data:image\/jpeg;base64,\/9j\//,
  );
  expect(turn.failure.message).toMatch(/^openai:seeing cannot see pictures/);
  await expect(use("And this?", "Red.", { images })).rejects.toThrow(/cannot see pictures/);
});
