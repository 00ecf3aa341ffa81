import { create } from "zustand";
import type { Attachment } from "#core/agent/tools/pictures.js";
import { notifyError } from "../core/client.js";

/** The next question. It outlives the view. Until the user sets `think`, the model's own habit decides. */
export const useDraft = create<{ text: string; images: Attachment[]; think?: boolean }>(() => ({
  text: "",
  images: [],
}));

const attachmentOf = (file: File): Promise<Attachment> =>
  new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve({ name: file.name, data: (reader.result as string).split(",")[1] ?? "" });
    reader.onerror = () => reject(reader.error!);
    reader.readAsDataURL(file);
  });

export const attach = (files: File[]) =>
  void Promise.all(files.map(attachmentOf)).then(
    (added) => useDraft.setState(({ images }) => ({ images: [...images, ...added] })),
    notifyError,
  );
