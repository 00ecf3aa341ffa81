import { messageOf } from "../../base/errors.js";

// Servers tell these faults apart only in words. So does a trace, which lets a replay take the same turns.
const says = (pattern: RegExp) => (error: unknown) => pattern.test(messageOf(error));

export const overflowedContext = says(/context (length|size|window)|(prompt|input) is too long/i);

export const rejectedTools = says(
  /not support.{0,20}tools|tool.{0,40}(not supported|unsupported)|tool(s param|.choice) requires/i,
);

export const rejectedPictures = says(
  /not support.{0,20}(image|vision)|image.{0,40}(not supported|unsupported|only supported)|not a multimodal|unknown variant .image_url/i,
);

export const ranOutOfMemory = says(
  /more (system )?memory|out of memory|insufficient (memory|system resources)|(unable|failed) to allocate|signal: killed/i,
);
