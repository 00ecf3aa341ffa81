import "katex/dist/katex.min.css";

export { default as plugin } from "rehype-katex";
