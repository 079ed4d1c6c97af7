// Answers a query: reads the passages that the index names, checks them, and makes their excerpts.
agentic.receive(({ words: { tokens, partsOf }, files: { open, blockOf }, query: readQuery, ranking: { candidates, COSTLY } }) => {
  const MOST_HITS = 20;
  const MOST_BLOCKS = 10;
  /** Once a batch has a hit and has loaded this much, the rest waits to be asked for. */
  const MOST_BYTES = 200_000;
  /** The same with no hit yet. Only a phrase of the commonest words gets this far. */
  const MOST_BYTES_IN_VAIN = 250_000;
  const EXCERPT_WORDS = 32;
  const PROTOCOL = /^(?:protocole?|proto|p)(?:no?)?p?0*(\d+)$/;

  const weightOf = (token, weights) => (token ? Math.max(weights.get(token.word) ?? 0, ...token.parts.map((part) => weights.get(part) ?? 0)) : 0);

  /** Where a clause is among the tokens of a text, each time as its first index, its last, and its weight. */
  const spansOf = ({ words }, found) => found.flatMap((_, first) => {
    const weight = words.reduce((product, { weights }, step) => product && product * weightOf(found[first + step], weights), 1);
    return weight ? [[first, first + words.length - 1, weight]] : [];
  });

  function reading(text, clauses) {
    const found = tokens(text).map((token) => ({ ...token, parts: partsOf(text.slice(token.start, token.end)) }));
    return { text, found, spans: clauses.map((clause) => spansOf(clause, found)) };
  }

  /** The pieces of a text, marked or not; with `length`, only so many words around the best match. */
  function pieces({ text, found, spans }, length = Infinity) {
    const all = spans.flat().sort((a, b) => a[0] - b[0]);
    const weightFrom = (start) => spans.reduce((sum, each) =>
      sum + Math.max(0, ...each.map(([first, , weight]) => (first >= start && first < start + length - 8 ? weight : 0))), 0);
    const best = all.slice(0, 50).map(([first]) => first).reduce((a, b) => (weightFrom(b) > weightFrom(a) ? b : a), all[0]?.[0] ?? 0);
    const from = Math.max(0, Math.min(best - 8, found.length - length));
    const to = Math.min(found.length, from + length);
    let at = from ? found[from].start : 0;
    const parts = [{ text: from ? "…" : "" }];
    for (const [first, last] of all) {
      if (first >= to || found[first].start < at) continue;
      parts.push({ text: text.slice(at, found[first].start) }, { text: text.slice(found[first].start, (at = found[last].end)), isMatch: true });
    }
    return [...parts, { text: to < found.length ? `${text.slice(at, found[to - 1].end)}…` : text.slice(at) }];
  }

  /** A candidate as a result, unless its text lacks a clause. */
  async function hitOf({ passage, score, others = [] }, clauses, typed, index) {
    const [own, ...rest] = await Promise.all([passage, ...others].map((number) => index.passage(number)));
    if (!own) return null;
    const [label, text, ...more] = [own.label, own.text, ...rest.flatMap((each) => (each ? [each.label, each.text] : []))].map((each) => reading(each, clauses));
    if (!clauses.every((_, n) => [label, text, ...more].some(({ spans }) => spans[n].length))) return null;
    // The index knows no lengths and skips small words, so these are weighed here.
    const holdsTyped = [label, text].some(({ found }) => ` ${found.map(({ word }) => word).join(" ")} `.includes(` ${typed} `));
    const share = ({ spans, found }) => Math.min(1, spans.flat().length / (found.length || 1));
    return {
      ...own,
      score: score * (holdsTyped ? 1.2 : 1) * (1 + 0.3 * share(label) + 0.2 * share(text)),
      label: pieces(label),
      excerpt: pieces(text, EXCERPT_WORDS),
      spellings: [label, text, ...more].flatMap((each) => each.spans.flat().flatMap(([first, last]) =>
        each.found.slice(first, last + 1).map(({ word, start, end }) => [word, each.text.slice(start, end).toLowerCase()]))),
    };
  }

  /** The agents and protocols that the whole query names. */
  async function namedHits(query, clauses, filters, index) {
    let cards = [];
    // A handle may end with a node, or with a node and a channel.
    const seats = query.trim().startsWith("@") ? [/-\w+\s*$/, /-\w+-(?:ui|term)\s*$/i].map((end) => query.replace(end, "")) : [];
    for (const name of filters.agent || filters.tag ? [] : new Set([query, ...seats])) {
      const letters = tokens(name).map(({ word }) => word).join("");
      if (letters && !cards.length) cards = await agentic.cards(letters.replace(PROTOCOL, "p$1"), index.version);
    }
    return cards.filter((card) => card.kind === (filters.kind ?? card.kind)).map((card) => ({
      ...card,
      label: pieces(reading(card.label, clauses)),
      excerpt: [{ text: [card.detail, card.text].filter(Boolean).join(" — ") }],
    }));
  }

  /** The query with its typos mended as the hits spell the words, or nothing if it had none. */
  function corrected(clauses, hits) {
    const spellings = new Map(hits.flatMap((hit) => hit.spellings ?? []));
    const mended = ({ word, corrections }) => corrections?.map((each) => spellings.get(each)).filter(Boolean).join(" / ") || word;
    const hasTypo = ({ words }) => words.some((each) => mended(each) !== each.word);
    return clauses.some(hasTypo) ? clauses.map((clause) => (hasTypo(clause) ? clause.words.map(mended).join(" ") : clause.written)).join(" ") : "";
  }

  /** Returns a function that gives the next hits, and whether more may follow. */
  return async function search(query, filters) {
    const index = await open();
    let start = index.loaded;
    const all = await readQuery(query, index);
    const clauses = all.filter(({ isIgnored }) => !isIgnored);
    const typed = tokens(query).map(({ word }) => word).join(" ");
    const lists = query.trim() && !clauses.length ? [].values() : candidates(all, filters, index);
    const [seen, shown] = [new Set(), new Set()];
    const isNew = (hit) => hit && !shown.has(hit.url) && shown.add(hit.url);
    const named = await namedHits(query, clauses, filters, index);
    let waiting = [];
    let isDone = false;

    /** The next candidates, as many as a few blocks hold. */
    function take(most, blocks) {
      const end = waiting.findIndex(({ passage }, n) => n === most || blocks.add(blockOf(passage)).size > MOST_BLOCKS);
      return waiting.splice(0, end < 0 ? Infinity : end);
    }

    return async () => {
      const [hits, blocks] = [[], new Set()];
      const isFull = () => hits.length >= MOST_HITS || blocks.size > MOST_BLOCKS || index.loaded - start > MOST_BYTES;
      const first = named.splice(0).filter(isNew);
      for (let turn = 0; !isDone && !(hits.length && isFull()); turn++) {
        if (!waiting.length) {
          if (turn > 1 && index.loaded - start > MOST_BYTES_IN_VAIN) break;
          const { value = [], done } = await lists.next();
          [waiting, isDone] = [value.filter(({ passage }) => !seen.has(passage)), done];
          if (value === COSTLY && hits.length) break;
        }
        if (!hits.length) blocks.clear();
        const taken = take(MOST_HITS - hits.length, blocks);
        const found = await Promise.all(taken.map((candidate) => hitOf(candidate, clauses, typed, index)));
        taken.forEach(({ passage }, n) => found[n] && seen.add(passage));
        hits.push(...found.filter(Boolean).sort((a, b) => b.score - a.score).filter(isNew));
      }
      start = index.loaded;
      return { hits: [...first, ...hits], hasMore: !isDone, corrected: corrected(all, hits) };
    };
  };
});
