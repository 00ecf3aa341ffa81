const TOKENIZER = `"porter unicode61 remove_diacritics 0 categories 'L* N* M*'"`;

export const library = `
  -- Small values that belong to the library as a whole, as JSON.
  CREATE TABLE facts (name TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID;

  -- What the user added, and what they took out of it. The nearest source above a path decides.
  CREATE TABLE sources (path TEXT PRIMARY KEY, kind TEXT NOT NULL, identity TEXT) WITHOUT ROWID;

  -- What was read from some bytes. Copies of a file share one. "document" is deflated JSON.
  CREATE TABLE contents (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    hash BLOB NOT NULL UNIQUE,
    title TEXT, author TEXT, date TEXT,
    language TEXT NOT NULL,
    needsOcr INTEGER NOT NULL,
    chunking TEXT NOT NULL,
    passageCount INTEGER NOT NULL
  );
  CREATE TABLE documents (contentId INTEGER PRIMARY KEY REFERENCES contents ON DELETE CASCADE, document BLOB NOT NULL);

  -- "stamp" changes when the file does; "settled" says that this version needs no more reading.
  CREATE TABLE files (
    path TEXT PRIMARY KEY,
    status TEXT NOT NULL,
    reason TEXT,
    stamp TEXT,
    settled INTEGER NOT NULL,
    device INTEGER,
    size INTEGER,
    modified INTEGER,
    contentId INTEGER REFERENCES contents
  ) WITHOUT ROWID;
  CREATE INDEX filesByContent ON files (contentId);

  -- A content's passages have consecutive ids, in reading order. "sectionId" is the id of the section's first.
  CREATE TABLE passages (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    contentId INTEGER NOT NULL REFERENCES contents ON DELETE CASCADE,
    sectionId INTEGER NOT NULL,
    hash BLOB NOT NULL,
    place TEXT NOT NULL,
    context TEXT NOT NULL,
    head TEXT NOT NULL,
    joint TEXT NOT NULL,
    body TEXT NOT NULL
  );
  CREATE INDEX passagesByContent ON passages (contentId);
  CREATE INDEX passagesByHash ON passages (hash);

  CREATE VIRTUAL TABLE passageWords USING fts5 (context, text, content = '', tokenize = ${TOKENIZER});
  CREATE VIRTUAL TABLE sectionWords USING fts5 (context, text, content = '', tokenize = ${TOKENIZER});
  INSERT INTO passageWords (passageWords, rank) VALUES ('secure-delete', 1);
  INSERT INTO sectionWords (sectionWords, rank) VALUES ('secure-delete', 1);

  -- The vectors of one embedder. The oldest space serves searches until a newer one is complete.
  CREATE TABLE spaces (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    fingerprint TEXT NOT NULL UNIQUE,
    embedder TEXT NOT NULL,
    embeddedThrough INTEGER NOT NULL DEFAULT 0
  );

  -- Keyed by the hash of the text that was embedded. "vector" is int8, or null where the embedder refused the text.
  CREATE TABLE vectors (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    spaceId INTEGER NOT NULL REFERENCES spaces ON DELETE CASCADE,
    hash BLOB NOT NULL,
    vector BLOB,
    UNIQUE (hash, spaceId)
  );

  -- Hashes of deleted passages. Their vectors stay until indexing ends, since an edit or a move may need them.
  CREATE TABLE releasedHashes (hash BLOB PRIMARY KEY) WITHOUT ROWID;
  CREATE TRIGGER releaseHash AFTER DELETE ON passages BEGIN
    INSERT OR IGNORE INTO releasedHashes VALUES (old.hash);
  END;

  -- Deleted vectors that Chroma may still hold.
  CREATE TABLE droppedVectors (id INTEGER PRIMARY KEY);
`;
