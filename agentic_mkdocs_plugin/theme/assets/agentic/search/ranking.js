// Finds the passages that may answer a query, best first, from the occurrences of its terms.
agentic.receive(({ files: { bucketOf } }) => {
  const FIELDS = { title: 4, heading: 2.2, text: 1 };
  const PLACES = 127;
  /** Common terms are loaded whole up to this many parts in all, and beyond it a part at a time. */
  const MOST_PARTS = 8;
  /** So few passages are cheaper to read than the parts of a common term. */
  const FEW_PASSAGES = 16;
  /** A query that needs more files than this first tries its rarest words, which often leave few passages. */
  const MOST_FILES = 8;
  const ENOUGH_WORDS = 3;
  /** An empty list, which says that the next one needs many files. */
  const COSTLY = [];

  const follows = (place, step, others) => others.includes(((place - 1 + step) % PLACES) + 1);
  const magnitudeOf = (word) => Math.max(...word.entries.map((entry) => entry.magnitude));
  const bestFirst = (a, b) => b.score - a.score || a.passage - b.passage;

  /** For each passage that holds a word: its score there, and its places. */
  function matchesOf(word, lists, keeps) {
    const found = new Map();
    const rarity = 1 / (4 + magnitudeOf(word));
    for (const [entry, { passages, places }] of lists.filter(([entry]) => word.entries.includes(entry))) {
      const score = rarity * entry.weight * FIELDS[entry.field];
      passages.forEach((passage, index) => {
        if (!keeps(passage)) return;
        const match = found.get(passage) ?? found.set(passage, { score: 0, places: [], isInTitle: false }).get(passage);
        match.score = Math.max(match.score, score);
        match.isInTitle ||= entry.field === "title";
        match.places.push(places[index]);
      });
    }
    return found;
  }

  /** The same for a clause. A word for which `matches` gives nothing is taken to be everywhere. */
  function clauseMatches(clause, matches) {
    const known = clause.words.map((word, step) => ({ step, found: matches(word) })).filter(({ found }) => found);
    if (known.length < 2) return known[0]?.found;
    const [first, ...rest] = known;
    const found = new Map();
    for (const [passage, match] of first.found) {
      const others = rest.map((other) => other.found.get(passage));
      const places = others.every(Boolean) && match.places.filter((place) => rest.every(({ step }, n) => follows(place, step - first.step, others[n].places)));
      if (places?.length) found.set(passage, { ...match, places, score: others.reduce((sum, other) => sum + other.score, match.score) });
    }
    return found;
  }

  /** Words count for more where they are repeated, and where they follow each other as in the query. */
  function scoreOf(passage, clauses) {
    let [score, previous] = [0, null];
    for (const { found, offset } of clauses) {
      const match = found.get(passage);
      if (!match) continue;
      const isNext = previous?.places.some((place) => follows(place, offset - previous.offset, match.places));
      score += match.score * (1.2 - 0.2 / match.places.length) * (isNext ? 1.5 : 1);
      previous = { places: match.places, offset };
    }
    return score;
  }

  /** For each text that holds every clause, though no one passage of it does: its best passage. */
  function spreadOut(clauses, continues) {
    const textOf = (passage) => (passage & 0xff && continues.has(passage) ? textOf(passage - 1) : passage);
    const byText = clauses.map(({ found }) => Map.groupBy(found.keys(), textOf));
    return [...byText[0].keys()].filter((text) => byText.every((each) => each.has(text))).flatMap((text) => {
      const passages = [...new Set(byText.flatMap((each) => each.get(text)))];
      if (passages.some((passage) => clauses.every(({ found }) => found.has(passage)))) return [];
      // The title says which page is meant, and the other words which part of it.
      const rest = clauses.filter(({ found }) => !found.get(text)?.isInTitle);
      const [best] = passages.map((passage) => ({ passage, score: scoreOf(passage, rest) })).sort(bestFirst);
      const score = clauses.reduce((sum, { found }, n) => sum + Math.max(...byText[n].get(text).map((each) => found.get(each).score)), 0);
      return [{ passage: best.passage, score, others: passages.filter((passage) => passage !== best.passage) }];
    }).sort(bestFirst);
  }

  /** Where each clause is. The `assumed` words are taken to be everywhere. */
  function located(clauses, lists, keeps, assumed = []) {
    let offset = 0;
    return clauses.map((clause) => ({
      offset: (offset += clause.words.length) - clause.words.length,
      found: !clause.isIgnored && clauseMatches(clause, (word) => !assumed.includes(word) && matchesOf(word, lists, keeps)),
    })).filter(({ found }) => found);
  }

  /** The passages that hold every clause. */
  const together = (clauses) => [...clauses[0].found.keys()].filter((passage) => clauses.every(({ found }) => found.has(passage)))
    .map((passage) => ({ passage, score: scoreOf(passage, clauses) })).sort(bestFirst);

  const loadedWhole = (entries, index) => Promise.all(entries.flatMap((entry) =>
    Array.from({ length: entry.parts || 1 }, async (_, part) => [entry, await index.occurrences(entry, part)])));

  /** The entries that are too common to load whole. If some are, fewer of the others are worth it. */
  function tooCommon(entries) {
    const most = entries.reduce((sum, { parts }) => sum + parts, 0) > MOST_PARTS ? MOST_PARTS / 2 : MOST_PARTS;
    let parts = 0;
    return entries.toSorted((a, b) => a.parts - b.parts).filter((entry) => (parts += entry.parts) > most);
  }

  async function* withWords(clauses, words, isKept, index) {
    const rarest = words.toSorted((a, b) => magnitudeOf(a) - magnitudeOf(b)).slice(0, ENOUGH_WORDS);
    const files = new Set(words.flatMap((word) => word.entries.map((entry) => index.fileOf(entry))));
    if (files.size > MOST_FILES && words.length > ENOUGH_WORDS && magnitudeOf(rarest.at(-1)) < index.common) {
      const lists = await loadedWhole(rarest.flatMap((word) => word.entries), index);
      const possible = together(located(clauses, lists, isKept, words.filter((word) => !rarest.includes(word))));
      if (possible.length <= FEW_PASSAGES) yield* [possible, COSTLY];
    }
    const entries = words.flatMap((word) => word.entries);
    const deferred = tooCommon(entries);
    const lists = await loadedWhole(entries.filter((entry) => !deferred.includes(entry)), index);
    const found = located(clauses, lists, isKept);
    const incomplete = words.filter((word) => word.entries.some((entry) => deferred.includes(entry)));
    const possible = deferred.length && incomplete.length < words.length ? together(located(clauses, lists, isKept, incomplete)) : null;
    if (possible?.length <= FEW_PASSAGES) {
      yield possible;
    } else {
      yield together(found);
      const count = Math.max(0, ...deferred.map((entry) => entry.parts));
      for (let part = 0; part < count; part++) {
        const isInPart = (passage) => bucketOf(passage) % count === part && isKept(passage);
        if (possible && !possible.some(({ passage }) => isInPart(passage))) continue;
        const more = await Promise.all(deferred.map(async (entry) => [entry, await index.occurrences(entry, part)]));
        yield together(located(clauses, [...lists, ...more], isInPart));
      }
    }
    if (found.length > 1) yield spreadOut(found, await index.facet("continues"));
  }

  /** Yields lists of passages. Some words are assumed, so the caller checks each passage against its text. */
  async function* candidates(clauses, filters, index) {
    const facets = await Promise.all(Object.entries(filters).map(([name, value]) => index.facet(name, value)));
    const isKept = (passage) => facets.every((facet) => facet.has(passage));
    const words = clauses.filter(({ isIgnored }) => !isIgnored).flatMap((clause) => clause.words);
    if (words.length) {
      if (words.every(({ entries }) => entries.length)) yield* withWords(clauses, words, isKept, index);
    } else if (facets.length) {
      const continues = await index.facet("continues");
      const opens = (passage) => !continues.has(passage) || !isKept(passage - 1);
      yield [...facets[0]].filter((passage) => isKept(passage) && opens(passage)).map((passage) => ({ passage, score: 1 }));
    }
  }

  return { candidates, COSTLY };
});
