import type { PDFPageProxy } from "pdfjs-dist";
import type { TextItem } from "pdfjs-dist/types/src/display/api.js";

const FIELD_TYPE_SIZE = 10;

/** What PDF.js tells of a form's field. */
interface Widget {
  rect: [number, number, number, number];
  fieldType?: string;
  fieldValue?: string | string[] | null;
  exportValue?: string;
  buttonValue?: string;
  password?: boolean;
  options?: { exportValue: string; displayValue: string }[];
}

function shownValue({ fieldType, fieldValue, exportValue, buttonValue, password, options }: Widget): string {
  if (!fieldValue || password) return "";
  if (fieldType === "Btn")
    return fieldValue !== "Off" && fieldValue === (exportValue ?? buttonValue) ? "☑" : "";
  return [fieldValue]
    .flat()
    .map((value) => options?.find((option) => option.exportValue === value)?.displayValue ?? value)
    .join(", ")
    .replace(/\s+/g, " ");
}

/** What was filled in on a page, as text lying where each field does, and so beside its label. */
export async function formValues(page: PDFPageProxy): Promise<TextItem[]> {
  return ((await page.getAnnotations()) as Widget[]).map((widget) => {
    const [left, bottom, right, top] = widget.rect;
    const str = shownValue(widget);
    const baseline = Math.max(top - 1.5 * FIELD_TYPE_SIZE, (top + bottom) / 2 - FIELD_TYPE_SIZE / 3);
    return {
      str,
      dir: "ltr",
      transform: [FIELD_TYPE_SIZE, 0, 0, FIELD_TYPE_SIZE, left, baseline],
      width: Math.min(right - left, (str.length * FIELD_TYPE_SIZE) / 2),
      height: FIELD_TYPE_SIZE,
      fontName: "form",
      hasEOL: false,
    };
  });
}
