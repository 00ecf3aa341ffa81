import { agentWith } from "./agent.js";
import { playing, roleOf } from "./roles.js";

export const MILLS = {
  "lease.txt":
    "Lease of the mill\n\nThe rent of the mill is 1,577 euros a month. The tenant must give three months of notice.",
  "letter.txt":
    "Letter from the agent\n\nThe rent of the mill is 1,640 euros a month. Please pay it by transfer.",
  "boiler.txt":
    "Boiler log\n\nThe boiler was serviced by Maria Keller in March 2024. Its valve does not leak.",
  "keller.txt": "Tradespeople\n\nKeller Heating answers the telephone on 555 0199 every weekday.",
  "garden/roses.md": "# Roses\n\nPrune the climbing roses in February, down to a healthy bud.",
  "差旅.txt": "差旅制度\n\n北京的住宿标准为每晚550元。报销由张伟明审批。",
  "bees.txt": "Hives\n\nThe bees swarm in May, and the honey is taken in August.",
};

/** A library whose scripted model plays these roles. `research` plans and runs. */
export async function researchWith({ roles, files = MILLS, ...rest } = {}) {
  const library = await agentWith({ files, replies: playing(roles), ...rest });
  const { lectern, server } = library;
  const plan = (options) => lectern.call("planResearch", { topic: "The mill's rent and boiler", ...options });
  return {
    ...library,
    plan,
    research: async (options) => lectern.call("runResearch", { researchId: (await plan(options)).id }),
    requestsOf: (role) => server.requests.filter((request) => roleOf(request) === role),
  };
}
