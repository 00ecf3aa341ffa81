import { FileImage, FileSpreadsheet, FileText, Folder, Mail, Presentation } from "lucide-react";

export const IMAGE = /\.(png|jpe?g|webp|gif|bmp)$/i;

const ICONS = [
  { name: /\.(xlsx?|ods|csv|tsv|et)$/i, Icon: FileSpreadsheet },
  { name: /\.(pptx?|odp|dps)$/i, Icon: Presentation },
  { name: /\.eml$/i, Icon: Mail },
  { name: IMAGE, Icon: FileImage },
];

export function FileIcon({ path, isFolder }: { path: string; isFolder?: boolean }) {
  if (isFolder) return <Folder size={16} color="var(--accent)" />;
  const { Icon } = ICONS.find(({ name }) => name.test(path)) ?? { Icon: FileText };
  return <Icon size={16} color="var(--faint)" />;
}
