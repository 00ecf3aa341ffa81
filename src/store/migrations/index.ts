import { library } from "./001-library.js";
import { names } from "./002-names.js";
import { chats } from "./003-chats.js";
import { research } from "./004-research.js";
import { scale } from "./005-scale.js";

/** A library's `user_version` counts the migrations that it has had. Never edit one that has been released. */
export const migrations: string[] = [library, names, chats, research, scale];
