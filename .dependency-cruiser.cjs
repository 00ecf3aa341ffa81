// A layer imports only from the layers above it in this list.
const layers = [
  ["base"],
  ["settings"],
  ["documents", "inference"],
  ["store"],
  ["ingest", "search", "traces"],
  ["agent"],
  ["research"],
  ["evaluation"],
  ["api"],
  ["cli", "mcp", "http"],
];

const folders = (names) => `^src/(${names.join("|")})/`;

module.exports = {
  forbidden: [
    ...layers.slice(0, -1).map((layer, depth) => ({
      name: `${layer.join("-")}-imports-a-later-layer`,
      severity: "error",
      from: { path: folders(layer) },
      to: { path: folders(layers.slice(depth + 1).flat()) },
    })),
    {
      name: "core-imports-the-window",
      severity: "error",
      from: { path: "^src/" },
      to: { path: "^(electron|renderer)/|^node_modules/(electron|react)/" },
    },
    {
      name: "renderer-imports-more-than-types",
      severity: "error",
      from: { path: "^renderer/" },
      to: { path: "^(src|dist|electron)/", dependencyTypesNot: ["type-only"] },
    },
    {
      name: "circular",
      severity: "error",
      from: {},
      to: { circular: true, viaOnly: { dependencyTypesNot: ["type-only"] } },
    },
  ],
  options: {
    doNotFollow: { path: "node_modules" },
    tsPreCompilationDeps: true,
    enhancedResolveOptions: {
      exportsFields: ["exports"],
      conditionNames: ["types", "import", "node", "default"],
    },
  },
};
