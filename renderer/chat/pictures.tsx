import { CloseButton } from "@mantine/core";
import { t } from "i18next";
import { useCallback } from "react";
import type { Attachment } from "#core/agent/tools/pictures.js";
import type { Picture } from "#core/inference/chat/chat-model.js";
import { showDialog } from "../common/dialogs.js";

export const attachmentOf = (file: File): Promise<Attachment> =>
  new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve({ name: file.name, data: (reader.result as string).split(",")[1] ?? "" });
    reader.onerror = () => reject(reader.error!);
    reader.readAsDataURL(file);
  });

/** The page may show an image only from a blob. */
export function PictureView({ picture }: { picture: Picture | Attachment }) {
  const data = "jpeg" in picture ? picture.jpeg : picture.data;
  const load = useCallback(
    (image: HTMLImageElement) => {
      const url = URL.createObjectURL(new Blob([Uint8Array.from(atob(data), (byte) => byte.charCodeAt(0))]));
      image.src = url;
      return () => {
        image.removeAttribute("src");
        URL.revokeObjectURL(url);
      };
    },
    [data],
  );
  return <img ref={load} className="picture" alt={picture.name} />;
}

interface Props {
  pictures?: (Picture | Attachment)[];
  onRemove?: (index: number) => void;
}

export function Thumbnails({ pictures = [], onRemove }: Props) {
  if (!pictures.length) return null;
  return (
    <div className="row wrap thumbnails">
      {pictures.map((picture, i) => (
        <span key={i} className="row thumbnail">
          <button
            title={picture.name}
            onClick={() =>
              showDialog({ title: picture.name, size: "lg", content: <PictureView picture={picture} /> })
            }
          >
            <PictureView picture={picture} />
          </button>
          {onRemove && (
            <CloseButton
              size="sm"
              aria-label={t("chat.detach", { name: picture.name })}
              onClick={() => onRemove(i)}
            />
          )}
        </span>
      ))}
    </div>
  );
}
