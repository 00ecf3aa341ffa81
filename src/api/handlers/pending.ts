import { LecternError } from "../../base/errors.js";

export const pending = <Result>(): Result => {
  throw new LecternError("unavailable", "This part of Lectern is not built yet.");
};
