import { CloseButton } from "@mantine/core";
import { t } from "i18next";
import type { Attachment } from "#core/agent/tools/pictures.js";
import type { Picture } from "#core/inference/chat/chat-model.js";
import { BlobImage } from "../common/blob-image.js";
import { showDialog } from "../common/dialogs.js";

export function PictureView({ picture }: { picture: Picture | Attachment }) {
  return (
    <BlobImage
      className="picture"
      alt={picture.name}
      data={"jpeg" in picture ? picture.jpeg : picture.data}
    />
  );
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
