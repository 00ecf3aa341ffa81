export const research = `
  -- "project" is JSON. "running" stays the state of a run whose program ended: only its lock tells the two apart.
  CREATE TABLE research (
    id TEXT PRIMARY KEY,
    createdAt INTEGER NOT NULL,
    state TEXT NOT NULL,
    project TEXT NOT NULL
  ) WITHOUT ROWID;

  -- "section" is JSON.
  CREATE TABLE researchSections (
    researchId TEXT NOT NULL REFERENCES research ON DELETE CASCADE,
    position INTEGER NOT NULL,
    section TEXT NOT NULL,
    PRIMARY KEY (researchId, position)
  );

  -- As turnFiles.
  CREATE TABLE researchFiles (
    researchId TEXT NOT NULL REFERENCES research ON DELETE CASCADE,
    path TEXT NOT NULL,
    hash BLOB,
    used INTEGER NOT NULL,
    PRIMARY KEY (researchId, path)
  ) WITHOUT ROWID;

  ALTER TABLE traces ADD COLUMN researchId TEXT REFERENCES research ON DELETE CASCADE;
  CREATE INDEX tracesByResearch ON traces (researchId);
`;
