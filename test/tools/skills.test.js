import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { promptOf } from "../support/agent.js";
import { writeFiles } from "../support/library.js";
import { calling } from "../support/scripted-server.js";
import { agentWithUser, offeredIn } from "./support.js";

test("a skill is named where it fits, and its body and files load on demand", async () => {
  const { use, server, lectern, data, docs } = await agentWithUser();
  writeFiles(join(data, "skills"), {
    "rent-letter/SKILL.md":
      "---\r\nname: rent-letter\r\ndescription: Write to a landlord.\r\n---\r\nBe courteous.",
    "rent-letter/forms/short.txt": "Dear landlord,",
    "rent-letter/.env": "hidden",
    "broken/SKILL.md": "No front matter.",
    "notes.txt": "Not a skill.",
  });
  symlinkSync(join(docs, "boiler.txt"), join(data, "skills/rent-letter/link"));
  const { skills, notices } = await lectern.call("skills", {});
  expect(skills.map(({ name }) => name)).toEqual(["action-items", "contract-review", "rent-letter"]);
  expect(notices).toEqual([expect.stringMatching(/broken.*description/)]);

  const load = async (file) =>
    (await use("Draft a letter on the rent", calling("use_skill", { name: "rent-letter", file }))).step;
  expect((await load()).observation).toBe("Be courteous.\n\nIts files: forms/short.txt, link");
  expect(promptOf(server.requests[0])).toContain("- rent-letter: Write to a landlord.");
  expect(promptOf(server.requests[0])).not.toMatch(/courteous|contract-review/);
  expect((await load("forms/short.txt")).observation).toBe("Dear landlord,");
  for (const file of ["link", ".env", "../notes.txt", join(docs, "boiler.txt")])
    expect((await load(file)).outcome).toBe("failed");

  const shipped = await use(
    "请帮我审查合同",
    calling("use_skill", { name: "contract-review", file: "checklist.md" }),
  );
  expect(shipped.step.observation).toContain("notice period");
  await lectern.call("configure", { disabledSkills: ["rent-letter"] });
  for (const question of ["Draft a letter on the rent", "What notice does the contract ask of the tenant?"]) {
    await use(question, "Three months.");
    expect(offeredIn(server.requests.at(-1))).toEqual([]);
  }
});
