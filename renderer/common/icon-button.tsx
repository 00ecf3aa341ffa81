import { ActionIcon, Tooltip } from "@mantine/core";
import type { LucideIcon } from "lucide-react";
import type { ComponentProps } from "react";

type Props = { icon: LucideIcon; label: string; filled?: boolean } & Omit<
  ComponentProps<"button">,
  "color" | "style"
>;

export function IconButton({ icon: Icon, label, filled, ...button }: Props) {
  const look = filled ? { size: 32, radius: "xl" } : { variant: "subtle", color: "gray" };
  return (
    <Tooltip label={label}>
      <ActionIcon aria-label={label} {...look} {...button}>
        <Icon size={17} />
      </ActionIcon>
    </Tooltip>
  );
}
