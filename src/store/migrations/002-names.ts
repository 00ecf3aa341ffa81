export const names = `
  -- What a file may be called in a question, as folded words.
  CREATE TABLE names (id INTEGER PRIMARY KEY, path TEXT NOT NULL UNIQUE, name TEXT NOT NULL, title TEXT NOT NULL, about TEXT NOT NULL);
  CREATE VIRTUAL TABLE nameWords USING fts5 (name, title, about, content = names, content_rowid = id, tokenize = ascii);
  INSERT INTO nameWords (nameWords, rank) VALUES ('secure-delete', 1);
  CREATE TRIGGER indexName AFTER INSERT ON names BEGIN
    INSERT INTO nameWords (rowid, name, title, about) VALUES (new.id, new.name, new.title, new.about);
  END;
  CREATE TRIGGER forgetName AFTER DELETE ON names BEGIN
    INSERT INTO nameWords (nameWords, rowid, name, title, about) VALUES ('delete', old.id, old.name, old.title, old.about);
  END;
`;
