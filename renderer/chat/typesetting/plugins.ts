import { useQuery } from "@tanstack/react-query";
import { useDeferredValue } from "react";

/** Each is large, and is loaded only for an answer that has its sign. */
const PLUGINS = {
  maths: { sign: /\$[^]*\$|```math/, load: () => import("./maths.js") },
  code: { sign: /```/, load: () => import("./code.js") },
};

function usePlugin(name: keyof typeof PLUGINS, markdown: string) {
  const { sign, load } = PLUGINS[name];
  const { data } = useQuery({
    queryKey: ["typesetting", name],
    queryFn: async () => (await load()).plugin,
    enabled: sign.test(markdown),
    staleTime: Infinity,
    gcTime: Infinity,
  });
  return useDeferredValue(data);
}

/** The rehype plugins that have been loaded so far. */
export const useTypesetting = (markdown: string) =>
  [usePlugin("maths", markdown), usePlugin("code", markdown)].filter((plugin) => plugin !== undefined);
