// Preloaded into the command line: SIGKILL just after its Nth write to the library, in a transaction or not.
import { Database } from "../../dist/store/database.js";

let left = Number(process.env.KILL_AT_WRITE);
for (const name of ["run", "transaction"]) {
  const write = Database.prototype[name];
  Database.prototype[name] = function (...args) {
    const result = write.apply(this, args);
    if (--left === 0) process.kill(process.pid, "SIGKILL");
    return result;
  };
}
