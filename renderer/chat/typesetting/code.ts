import rehypeHighlight from "rehype-highlight";

// Markdown sets its plugins up for every draft, and this one would compile its grammars again each time.
const highlight = rehypeHighlight();

export const plugin = () => highlight;
