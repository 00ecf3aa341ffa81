interface Placed {
  path: string;
  page: number | null;
  slide?: number;
  sheet?: string;
  rows?: [number, number];
}

/** Where some words stand, for people. */
export function placeOf({ path, page, slide, sheet, rows }: Placed): string {
  const within = [page && `page ${page}`, slide && `slide ${slide}`, sheet, rows && `rows ${rows.join("–")}`];
  return [path, ...within].filter(Boolean).join(", ");
}
