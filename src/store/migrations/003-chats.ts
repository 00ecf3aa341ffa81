export const chats = `
  CREATE TABLE chats (
    id TEXT PRIMARY KEY,
    title TEXT NOT NULL,
    createdAt INTEGER NOT NULL,
    updatedAt INTEGER NOT NULL
  ) WITHOUT ROWID;

  -- "turn" is JSON. "summary" stands for the chat's first "folded" turns, as it was when this one was asked.
  CREATE TABLE turns (
    position INTEGER PRIMARY KEY AUTOINCREMENT,
    id TEXT NOT NULL UNIQUE,
    chatId TEXT NOT NULL REFERENCES chats ON DELETE CASCADE,
    summary TEXT NOT NULL,
    folded INTEGER NOT NULL,
    turn TEXT NOT NULL
  );
  CREATE INDEX turnsByChat ON turns (chatId);

  -- The files that a turn's search or model saw, and the hash that each had then.
  -- "used" is 0 for a file that was only a candidate.
  CREATE TABLE turnFiles (
    turnId TEXT NOT NULL REFERENCES turns (id) ON DELETE CASCADE,
    path TEXT NOT NULL,
    hash BLOB,
    used INTEGER NOT NULL,
    PRIMARY KEY (turnId, path)
  ) WITHOUT ROWID;

  -- "trace" is deflated JSON. An imported trace has no turn.
  CREATE TABLE traces (
    position INTEGER PRIMARY KEY AUTOINCREMENT,
    id TEXT NOT NULL UNIQUE,
    turnId TEXT REFERENCES turns (id) ON DELETE CASCADE,
    bytes INTEGER NOT NULL,
    trace BLOB NOT NULL
  );
  CREATE INDEX tracesByTurn ON traces (turnId);
  CREATE INDEX traceSizes ON traces (position, bytes);

  -- "vector" is int8, made by "embedder" when the memory was first needed.
  CREATE TABLE memories (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    text TEXT NOT NULL,
    createdAt INTEGER NOT NULL,
    embedder TEXT,
    vector BLOB
  );
`;
