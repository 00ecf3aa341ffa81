import { splitSentences } from "../../src/base/text/sentences.js";
import type { Document } from "../../src/documents/document.js";
import type { Chunk, Section } from "../../src/store/passage.js";
import type { Store } from "../../src/store/store.js";
import { signed, unit } from "../../src/store/vector-math.js";
import { Random } from "../random.js";

export interface Generated {
  document: Document;
  sections: Section[];
  /** One for each passage, in order. */
  vectors: Float32Array[];
}

interface RealPassage {
  chunk: Chunk;
  opensSection: boolean;
  /** Each cut so that its words have the odd indexes. */
  sentences: string[][];
  vector: Float32Array;
}

interface RealDocument {
  title: string;
  passages: RealPassage[];
}

/** Beyond the data set's own words, invented ones make the vocabulary grow with the library, as a real one does. */
const VOCABULARY = 2_000_000;
const SYLLABLES = [..."bdfghklmnprstvz"].flatMap((consonant) =>
  [..."aiou"].map((vowel) => consonant + vowel),
);
/** The chance that a word is replaced: one that is peculiar to its document, one of a title, and any other. */
const REPLACED = { peculiar: 0.9, inTitle: 0.5, shared: 0.15 };
const BORROWED_SENTENCES = 0.3;
/** A vector ends at a cosine of about 0.75 to its model, as near as two passages on one subject are. */
const DRIFT = 0.3;

const cutAtWords = (text: string) => text.split(/([\p{L}\p{N}]+)/u);

/**
 * Makes any number of documents from an indexed data set. The first are the set's own. Each later one follows one
 * of those passage by passage, with some sentences borrowed and some words replaced by Zipf's law. Its vectors are
 * its model's, moved along differences between real vectors, so they form clusters and have a real one's spread.
 */
export class Generator {
  private readonly documents: RealDocument[];
  private readonly passages: RealPassage[];
  /** Commonest first. */
  private readonly words: string[];
  private readonly peculiar: Set<string>;

  constructor(store: Store) {
    this.documents = realDocuments(store);
    this.passages = this.documents.flatMap(({ passages }) => passages);
    const uses = new Map<string, { count: number; documents: Set<RealDocument> }>();
    for (const document of this.documents)
      for (const pieces of document.passages.flatMap(({ sentences }) => sentences))
        for (const word of pieces.filter((_, i) => i % 2)) {
          if (!uses.has(word)) uses.set(word, { count: 0, documents: new Set() });
          uses.get(word)!.count++;
          uses.get(word)!.documents.add(document);
        }
    this.words = [...uses.keys()].sort((a, b) => uses.get(b)!.count - uses.get(a)!.count);
    this.peculiar = new Set(this.words.filter((word) => uses.get(word)!.documents.size === 1));
  }

  /** The same for the same number. */
  document(number: number): Generated {
    const real = this.documents[number];
    const { title, passages } = real ?? this.imitation(new Random(number));
    const sections: Section[] = [];
    for (const { chunk, opensSection } of passages)
      if (opensSection) sections.push([chunk]);
      else sections.at(-1)!.push(chunk);
    return {
      document: { title, blocks: passages.map(({ chunk }) => ({ kind: "paragraph", text: chunk.body })) },
      sections,
      vectors: passages.map(({ vector }) => vector),
    };
  }

  private imitation(random: Random): RealDocument {
    const model = random.pick(this.documents);
    const replacements = new Map<string, string>();
    const replacementOf = (word: string) => {
      if (!replacements.has(word))
        replacements.set(
          word,
          random.next() < REPLACED.peculiar ? this.word(random.below(VOCABULARY)) : word,
        );
      return replacements.get(word)!;
    };
    const reword = (pieces: string[], chance: number) =>
      pieces.reduce((text, piece, i) => {
        if (i % 2 === 0) return text + piece;
        if (this.peculiar.has(piece)) return text + replacementOf(piece);
        return text + (random.next() < chance ? this.word(random.zipf(VOCABULARY)) : piece);
      }, "");
    const title = reword(cutAtWords(model.title), REPLACED.inTitle);
    const offset = this.moved(new Float32Array(model.passages[0]!.vector.length), random);
    const passages = model.passages.map((passage) => {
      const body = passage.sentences
        .map((own) =>
          random.next() < BORROWED_SENTENCES ? random.pick(random.pick(model.passages).sentences) : own,
        )
        .map((pieces) => reword(pieces, REPLACED.shared))
        .join(" ");
      const vector = this.moved(
        offset.map((value, i) => value + passage.vector[i]!),
        random,
      );
      return { ...passage, chunk: { ...passage.chunk, context: title, body }, vector };
    });
    return { title, passages };
  }

  private moved(vector: Float32Array, random: Random): Float32Array {
    for (let step = 0; step < 3; step++) {
      const [from, to] = [random.pick(this.passages).vector, random.pick(this.passages).vector];
      for (let i = 0; i < vector.length; i++) vector[i]! += DRIFT * (to[i]! - from[i]!);
    }
    return vector;
  }

  private word(rank: number): string {
    if (rank < this.words.length) return this.words[rank]!;
    let word = "";
    for (let rest = rank; rest; rest = Math.floor(rest / SYLLABLES.length))
      word += SYLLABLES[rest % SYLLABLES.length]!;
    return word;
  }
}

function realDocuments({ files, contents, vectors }: Store): RealDocument[] {
  const space = vectors.servingSpace();
  if (!space) throw new Error("The data set could not be embedded.");
  const documents = files.searchable().map((file) => {
    const stored = vectors.ofPassages(space, contents.passageRanges([file]));
    const byId = new Map(stored.map(({ id, vector }) => [id, vector]));
    const passages = contents.passagesOf(file.contentId).map((chunk) => ({
      chunk,
      opensSection: chunk.id === chunk.sectionId,
      sentences: splitSentences(chunk.body).map((sentence) => cutAtWords(sentence.trim())),
      vector: unit(new Float32Array(signed(byId.get(chunk.id)!))),
    }));
    return { title: file.title ?? passages.at(-1)?.chunk.context ?? "", passages };
  });
  return documents.filter(({ passages }) => passages.length);
}
