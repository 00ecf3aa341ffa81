import { Alert, Button, Loader } from "@mantine/core";
import type { UseQueryResult } from "@tanstack/react-query";
import { t } from "i18next";
import { CircleAlert, Info, type LucideIcon } from "lucide-react";
import { Component, type ReactNode } from "react";
import { Deferred } from "./deferred.js";

interface EmptyProps {
  icon: LucideIcon;
  title: string;
  /** What to do next. */
  advice: string;
  children?: ReactNode;
}

export function Empty({ icon: Icon, title, advice, children }: EmptyProps) {
  return (
    <div className="empty">
      <Icon size={30} />
      <h2>{title}</h2>
      <p>{advice}</p>
      {children}
    </div>
  );
}

export function Loading() {
  return (
    <div className="empty" role="status">
      <Loader size="sm" />
      <p>{t("common.loading")}</p>
    </div>
  );
}

export function Failed({ title, error, retry }: { title?: string; error: Error; retry: () => unknown }) {
  return (
    <Empty icon={CircleAlert} title={title ?? t("common.failed")} advice={error.message}>
      <Button variant="default" size="xs" onClick={() => retry()}>
        {t("common.retry")}
      </Button>
    </Empty>
  );
}

/** Shows a call's result once there is one, and its progress or failure until then. */
export function Loaded<T>({
  query,
  children,
}: {
  query: UseQueryResult<T>;
  children: (data: T) => ReactNode;
}) {
  if (query.error) return <Failed error={query.error} retry={query.refetch} />;
  return <Deferred>{query.data === undefined ? <Loading /> : children(query.data)}</Deferred>;
}

export function Notices({ notices = [] }: { notices?: string[] }) {
  return notices.map((notice) => (
    <Alert key={notice} role="status" color="yellow" p="xs" flex="none" icon={<Info size={16} />}>
      {notice}
    </Alert>
  ));
}

/** Keeps a fault in one part of the window from blanking the rest. */
export class Boundary extends Component<{ children: ReactNode }, { error?: Error }> {
  override state: { error?: Error } = {};

  static getDerivedStateFromError = (error: Error) => ({ error });

  override render() {
    const { error } = this.state;
    return error ? (
      <Failed error={error} retry={() => this.setState({ error: undefined })} />
    ) : (
      this.props.children
    );
  }
}
