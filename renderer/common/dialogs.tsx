import { Button, Modal, TextInput } from "@mantine/core";
import { t } from "i18next";
import type { ReactNode } from "react";
import { create } from "zustand";

interface Dialog {
  title: string;
  /** For one that holds more than a question. */
  size?: "lg" | "70rem";
  content: ReactNode;
  /** Called when the user dismisses it. */
  dismissed?: () => void;
}

const useDialog = create<{ dialog?: Dialog; isOpen: boolean; id: number }>(() => ({ isOpen: false, id: 0 }));

export function showDialog(dialog: Dialog): void {
  useDialog.getState().dialog?.dismissed?.();
  useDialog.setState(({ id }) => ({ dialog, isOpen: true, id: id + 1 }));
}

export function closeDialog(): void {
  useDialog.getState().dialog?.dismissed?.();
  useDialog.setState({ isOpen: false });
}

export function Dialogs() {
  const { dialog, isOpen, id } = useDialog();
  return (
    <Modal.Root
      opened={isOpen}
      onClose={closeDialog}
      size={dialog?.size ?? "md"}
      centered={!dialog?.size}
      lockScroll={false}
    >
      <Modal.Overlay backgroundOpacity={0.4} />
      <Modal.Content>
        <Modal.Header role="none">
          <Modal.Title fw={600}>{dialog?.title}</Modal.Title>
          <Modal.CloseButton aria-label={t("common.close")} />
        </Modal.Header>
        <Modal.Body key={id}>{dialog?.content}</Modal.Body>
      </Modal.Content>
    </Modal.Root>
  );
}

interface Question {
  title: string;
  /** The text of the button that agrees. */
  action: string;
  message?: string;
  danger?: boolean;
}

/** Resolves to the form's fields, or to undefined if the user declines. */
export function askForm(
  { title, action, message, danger }: Question,
  fields?: ReactNode,
): Promise<FormData | undefined> {
  return new Promise((resolve) => {
    const content = (
      <form
        className="stack"
        onSubmit={(event) => {
          event.preventDefault();
          resolve(new FormData(event.currentTarget));
          closeDialog();
        }}
      >
        {message && <p className="verbatim">{message}</p>}
        {fields}
        <div className="row">
          <Button variant="default" ml="auto" onClick={closeDialog}>
            {t("common.cancel")}
          </Button>
          <Button type="submit" color={danger ? "red" : undefined}>
            {action}
          </Button>
        </div>
      </form>
    );
    showDialog({ title, content, dismissed: () => resolve(undefined) });
  });
}

export const confirm = async (question: Question): Promise<boolean> =>
  (await askForm(question)) !== undefined;

export async function askText(
  question: Question & { label: string; value?: string; secret?: boolean },
): Promise<string | undefined> {
  const { label, value, secret } = question;
  const field = (
    <TextInput
      name="text"
      label={label}
      defaultValue={value}
      type={secret ? "password" : "text"}
      required
      withAsterisk={false}
      data-autofocus
    />
  );
  return (await askForm(question, field))?.get("text") as string | undefined;
}
