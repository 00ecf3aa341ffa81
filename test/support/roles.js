export const OUTLINE = [
  { heading: "Rent", question: "What is the rent of the mill?" },
  { heading: "Boiler", question: "Who serviced the boiler?" },
  { heading: "Insurance", question: "Which insurer covers flood damage?" },
];

const USUAL = {
  plan: () => JSON.stringify({ sections: OUTLINE }),
  gaps: () => '{"look_up":""}',
  analyse: () => '{"verdict":"contradictory"}',
  write: (question) =>
    /rent/.test(question)
      ? "The tenant must give three months of notice. The rent is 1,577 euros a month."
      : "Maria Keller serviced the boiler in March 2024. Its valve does not leak.",
  revise: () => "",
  tools: () => "Done",
};

export function roleOf(request) {
  const field = Object.keys(request.format?.properties ?? {})[0];
  if (field) return { sections: "plan", look_up: "gaps", verdict: "analyse" }[field];
  if (/Use the tools/.test(request.messages[0].content)) return "tools";
  return request.messages.length > 2 ? "revise" : "write";
}

/** The `replies` of a model that plays each role. A role is a function of its section's question and the request. */
export const playing = (roles) => (request) =>
  ({ ...USUAL, ...roles })[roleOf(request)](
    /^Question: (.*)/m.exec(request.messages[1].content)?.[1],
    request,
  );
