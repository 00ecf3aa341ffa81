import { cpSync } from "node:fs";
import { join } from "node:path";
import { defineConfig } from "vite";

const root = import.meta.dirname;
const outDir = join(root, "../dist/renderer");

export default defineConfig({
  root,
  logLevel: "warn",
  // The page's policy allows no data: URL.
  build: {
    outDir,
    emptyOutDir: true,
    // The first with light-dark(), which the colours rest on.
    cssTarget: ["chrome123", "firefox120", "safari17.5"],
    assetsInlineLimit: 0,
    chunkSizeWarningLimit: 1000,
    reportCompressedSize: false,
    // Libraries say "use client", which means nothing without a server.
    rolldownOptions: { checks: { moduleLevelDirective: false, pluginTimings: false } },
  },
  plugins: [
    {
      name: "pdfjs-data",
      writeBundle() {
        for (const folder of ["cmaps", "standard_fonts", "wasm", "iccs"])
          cpSync(join(root, "../node_modules/pdfjs-dist", folder), join(outDir, "pdfjs", folder), {
            recursive: true,
          });
      },
    },
  ],
});
