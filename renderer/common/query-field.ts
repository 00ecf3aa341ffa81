import { useDebouncedCallback } from "@mantine/hooks";
import { type ComponentProps, useState } from "react";
import { isSendKey } from "./keys.js";

const PAUSE_MS = 150;

/**
 * What to look for, and the props of the field that it is typed in. It follows the field after a pause, or at once on
 * Enter. The letters that an input method has yet to turn into words do not count.
 */
export function useQueryField(initial = "") {
  const [typed, setTyped] = useState(initial);
  const [query, setQuery] = useState(initial);
  const settle = useDebouncedCallback((text: string) => setQuery(text.trim()), PAUSE_MS);
  const field = {
    value: typed,
    onChange({ target, nativeEvent }) {
      setTyped(target.value);
      if (!(nativeEvent as InputEvent).isComposing) settle(target.value);
    },
    onCompositionEnd: ({ currentTarget }) => settle(currentTarget.value),
    onKeyDown: (event) => isSendKey(event) && settle.flush(),
  } satisfies ComponentProps<"input">;
  return { query, field };
}
