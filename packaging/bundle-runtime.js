import { copyFileSync, existsSync } from "node:fs";
import { join } from "node:path";

const LIBRARIES = ["msvcp140.dll", "msvcp140_1.dll", "vcruntime140.dll", "vcruntime140_1.dll"];

/** ONNX Runtime needs the Visual C++ runtime, which a fresh Windows lacks. Beside the program, it needs no installing. */
export default function bundleRuntime({ electronPlatformName, appOutDir }) {
  if (electronPlatformName !== "win32") return;
  for (const name of LIBRARIES) {
    const library = join(process.env.SystemRoot ?? "", "System32", name);
    if (!existsSync(library))
      throw new Error(
        `${name} was not found. Build on Windows, with the Visual C++ Redistributable installed.`,
      );
    copyFileSync(library, join(appOutDir, name));
  }
}
