const countFile = (row: "old" | "new", sign: "+" | "-") => `
  INSERT INTO fileTotals VALUES (${row}.status, ${sign}1, ${sign}(${row}.contentId NOT NULL), 1) ON CONFLICT DO UPDATE SET
    files = files + excluded.files, searchable = searchable + excluded.searchable, changes = changes + 1;`;

const countPassages = (row: "old" | "new", sign: "+" | "-", rewrites = 0) => `
  INSERT INTO passageTotals VALUES (${row}.language, ${sign}${row}.passageCount, ${rewrites}) ON CONFLICT DO UPDATE SET
    passages = passages + excluded.passages, rewrites = rewrites + excluded.rewrites;`;

export const scale = `
  -- Running totals, so that nothing counts the library. "changes" and "rewrites" only grow, and tell a cache its age.
  CREATE TABLE fileTotals (
    status TEXT PRIMARY KEY,
    files INTEGER NOT NULL,
    searchable INTEGER NOT NULL,
    changes INTEGER NOT NULL
  ) WITHOUT ROWID;
  INSERT INTO fileTotals SELECT status, count(*), count(contentId), 0 FROM files GROUP BY status;
  CREATE TRIGGER countNewFile AFTER INSERT ON files BEGIN ${countFile("new", "+")} END;
  CREATE TRIGGER countChangedFile AFTER UPDATE ON files BEGIN ${countFile("old", "-")} ${countFile("new", "+")} END;
  CREATE TRIGGER countDeletedFile AFTER DELETE ON files BEGIN ${countFile("old", "-")} END;

  CREATE TABLE passageTotals (language TEXT PRIMARY KEY, passages INTEGER NOT NULL, rewrites INTEGER NOT NULL) WITHOUT ROWID;
  INSERT INTO passageTotals SELECT language, sum(passageCount), 0 FROM contents GROUP BY language;
  CREATE TRIGGER countNewContent AFTER INSERT ON contents BEGIN ${countPassages("new", "+")} END;
  CREATE TRIGGER countChangedContent AFTER UPDATE ON contents BEGIN
    ${countPassages("old", "-")} ${countPassages("new", "+", 1)}
  END;
  CREATE TRIGGER countDeletedContent AFTER DELETE ON contents BEGIN ${countPassages("old", "-")} END;

  CREATE INDEX unsettledFiles ON files (status) WHERE NOT settled;
  CREATE INDEX vectorsBySpace ON vectors (spaceId) WHERE vector NOT NULL;

  -- The keyword indexes' backlog: sections whose words are not in them yet, and deleted passages whose words still are.
  CREATE TABLE unindexedSections (first INTEGER PRIMARY KEY, last INTEGER NOT NULL);
  CREATE TABLE retiredPassages (
    id INTEGER PRIMARY KEY,
    sectionId INTEGER NOT NULL,
    context TEXT NOT NULL,
    head TEXT NOT NULL,
    body TEXT NOT NULL
  );

  -- Chroma's one collection becomes the first of several.
  UPDATE facts SET value = json_set(json_remove(value, '$.collection'), '$.shards', json_array(
    json_object('collection', value ->> 'collection', 'after', 0, 'added', value ->> 'through')
  )) WHERE name = 'chromaFeed' AND value ->> 'collection' NOT NULL;
`;
