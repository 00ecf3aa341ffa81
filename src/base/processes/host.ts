/** A two-way pipe for messages that survive a structured clone. */
export interface Channel {
  post(message: unknown): void;
  listen(receive: (message: unknown) => void): void;
}

export interface Child extends Channel {
  /** Settles once the process has gone, for whatever reason. Never rejects. */
  exited: Promise<void>;
  kill(): void;
}

/**
 * What the core needs from the program that runs it. The command line and the desktop app differ here:
 * `fork` in a packaged app would start a second app.
 */
export interface Host {
  /**
   * Starts a process that calls `serveWorker(module, channel)`. Messages posted at once must not be lost,
   * and the process must end when the core's does, even by SIGKILL.
   */
  spawn(module: string): Child;
  /** Fetches from the internet through the system's proxy. */
  fetch(url: string, init?: { signal?: AbortSignal }): Promise<Response>;
}
