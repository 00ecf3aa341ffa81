/** What goes before a superscript, so that 10⁶, or a number with a note's mark, does not read "106". */
export const caretBetween = (before: string, raised: string): string =>
  /(?<![\d^]|\^[-−])\d+$/.test(before.slice(-20)) && /^(?:[-−]$|[-−]?\d)/.test(raised) ? "^" : "";

/** Joins the parts of a line, some of which may be superscripts. */
export const joinRuns = <Run>(
  runs: Run[],
  textOf: (run: Run) => string,
  isRaised: (run: Run) => boolean,
): string =>
  runs.reduce((line, run) => {
    const text = textOf(run);
    return line + (isRaised(run) ? caretBetween(line, text) : "") + text;
  }, "");
