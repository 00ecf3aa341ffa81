import { expect, test } from "vitest";
import { searchable } from "./support.js";

test("a search is stopped by its id, and the next is not", async () => {
  const { lectern, search } = await searchable({ "rent.txt": "The rent is due in May." });
  const [stale, newest] = [search("ren", { runId: "a" }), search("rent", { runId: "b" })];
  await lectern.call("stop", { runId: "a" });
  await expect(stale).rejects.toMatchObject({ code: "cancelled" });
  expect((await newest).passages).toHaveLength(1);
});
