// Large, and loaded only for an answer that has maths or code.
import "katex/dist/katex.min.css";
import rehypeHighlight from "rehype-highlight";
import rehypeKatex from "rehype-katex";

export const plugins = [rehypeKatex, rehypeHighlight];
