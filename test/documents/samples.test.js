import { expect, test } from "vitest";
import { SAMPLES } from "../fixtures/samples.js";
import { readLines } from "./reading.js";

test.each(SAMPLES.filter(({ name }) => name !== "scan.pdf"))(
  "$name is read by its content, under the name of another format",
  async ({ name, make }) => {
    const file = await make(3);
    const lines = await readLines(file, name);
    expect(lines.join("\n")).toMatch(/harbour|海鸥号|渡轮/);
    // Only their extension tells these from plain text.
    if (!/\.(md|csv|ts|html)$/.test(name)) expect(await readLines(file, "misnamed.docx")).toEqual(lines);
  },
);
