import i18next from "i18next";
import type { Language } from "../../electron/desktop.js";
import { useUi } from "../app/state.js";
import { en } from "./en.js";
import { zh } from "./zh.js";

declare module "i18next" {
  interface CustomTypeOptions {
    resources: { translation: typeof en };
  }
}

function resolve({ language }: { language: Language | "system" }): Language {
  if (language !== "system") return language;
  return navigator.languages.find((tag) => /^(en|zh)\b/.test(tag))?.startsWith("zh") ? "zh" : "en";
}

function follow(): void {
  const language = resolve(useUi.getState());
  document.documentElement.lang = { en: "en", zh: "zh-CN" }[language];
  if (i18next.language !== language) void i18next.changeLanguage(language);
}

void i18next.init({
  resources: { en: { translation: en }, zh: { translation: zh } },
  lng: "en",
  initAsync: false,
  // React escapes text. A file's name may look like a placeholder.
  interpolation: { escapeValue: false, skipOnVariables: true },
});
follow();
useUi.subscribe(follow);

export const useLanguage = (): Language => useUi(resolve);
