// Reads a query, and finds the terms of the index that may stand for each of its words.
agentic.receive(({ words: { tokens, stems, isTypo } }) => {
  const SMALL_WORDS = new Set("a an and au aux de des du en et in la le les of the to un une".split(" "));
  const ELISION = /^\P{L}*(?:[cdjlmnst]|\p{L}{0,5}qu)['’](?=\P{L}?\p{L})|['’]s\P{L}*$/giu;
  const QUOTED = /["“«„]([^"“”«»]*)["“”»]|[^\s"“”«»„、。，]+/g;
  const WEIGHTS = { same: 1, form: 0.7, completion: 0.35 };
  // Each other form, completion or correction may need a file of its own.
  const MOST_FORMS = 12;
  const MOST_COMPLETIONS = 5;
  const MOST_CORRECTIONS = 4;

  /** Its clauses. The words of one must follow each other: a quoted phrase, `P-020`, or Chinese. */
  function clausesOf(query) {
    const clauses = [...query.normalize("NFC").matchAll(QUOTED)].map(([written, phrase]) => ({
      written,
      isQuoted: phrase !== undefined,
      words: tokens(phrase ?? written.replace(ELISION, "")).map(({ word }) => ({ word })),
    })).filter(({ words }) => words.length);
    const isSmall = ({ isQuoted, words }) => !isQuoted && words.length === 1 && SMALL_WORDS.has(words[0].word);
    const hasOthers = !clauses.every(isSmall);
    return clauses.map((clause) => ({ ...clause, isIgnored: hasOthers && isSmall(clause) }));
  }

  const commonest = (entries, count) => [...new Set(entries.toSorted((a, b) => b.magnitude - a.magnitude).map(({ word }) => word))].slice(0, count);

  /** The other words of the index with the stem of this one. */
  function formsOf(word, entries) {
    const own = stems(word);
    const start = word.slice(0, Math.max(2, Math.min(...own.map((stem) => stem.length)) - 2));
    const isForm = (other) => stems(other).some((stem, language) => stem.length > 2 && stem === own[language]);
    return commonest(entries.filter((entry) => entry.word !== word && entry.word.startsWith(start) && isForm(entry.word)), MOST_FORMS);
  }

  /** The words of the index that are one typo away. */
  async function correctionsOf(word, index) {
    const lists = [index.terms("starts", word), index.terms("ends", word), index.terms("starts", word[0] + word[2])];
    return commonest((await Promise.all(lists)).flat().filter((entry) => isTypo(word, entry.word)), MOST_CORRECTIONS);
  }

  /** Gives a word of the query its `entries`: the terms that stand for it, each with a weight. */
  async function lookUp(wanted, index, { isQuoted, isLast }) {
    const { word } = wanted;
    const entries = await index.terms("starts", word);
    const isKnown = entries.some((entry) => entry.word === word);
    const weights = new Map(isKnown ? [[word, WEIGHTS.same]] : []);
    const add = (words, weight) => words.forEach((each) => weights.has(each) || weights.set(each, weight));
    const isSpelt = /^\p{L}+$/u.test(word);
    if (!isQuoted && isSpelt && word.length > 2) add(formsOf(word, entries), WEIGHTS.form);
    if (!isQuoted && /\p{L}/u.test(word) && (!weights.size || (isLast && word.length > 3))) {
      add(commonest(entries.filter((entry) => entry.word.startsWith(word) && !weights.has(entry.word)), MOST_COMPLETIONS), WEIGHTS.completion);
    }
    if (!isQuoted && !isKnown && isSpelt && word.length > 2) {
      wanted.corrections = await correctionsOf(word, index);
      add(wanted.corrections, Math.min(WEIGHTS.same, ...weights.values()));
    }
    const lists = await Promise.all([...weights].map(async ([each, weight]) =>
      (await index.terms("starts", each)).filter((entry) => entry.word === each).map((entry) => ({ ...entry, weight }))));
    Object.assign(wanted, { entries: lists.flat(), weights });
  }

  return async function read(query, index) {
    const clauses = clausesOf(query);
    const last = /\s$/.test(query) ? null : clauses.at(-1)?.words.at(-1);
    await Promise.all(clauses.filter(({ isIgnored }) => !isIgnored).flatMap(({ words, isQuoted }) =>
      words.map((word) => lookUp(word, index, { isQuoted, isLast: word === last }))));
    return clauses;
  };
});
