// Large, and loaded only for an answer that has maths or code.
import "katex/dist/katex.min.css";
import rehypeHighlight from "rehype-highlight";
import rehypeKatex from "rehype-katex";

// Markdown sets its plugins up for every draft, and this one would compile its grammars again each time.
const highlight = rehypeHighlight();

export const plugins = [rehypeKatex, () => highlight];
