import { useCallback } from "react";

/** The page's policy allows an image only from a blob. A string is base64. */
export function BlobImage({
  data,
  ...image
}: {
  data: Uint8Array | string;
  alt: string;
  className?: string;
}) {
  const load = useCallback(
    (element: HTMLImageElement) => {
      const bytes =
        typeof data === "string" ? Uint8Array.from(atob(data), (byte) => byte.charCodeAt(0)) : data;
      const url = (element.src = URL.createObjectURL(new Blob([bytes as BlobPart])));
      return () => {
        element.removeAttribute("src");
        URL.revokeObjectURL(url);
      };
    },
    [data],
  );
  return <img ref={load} {...image} />;
}
