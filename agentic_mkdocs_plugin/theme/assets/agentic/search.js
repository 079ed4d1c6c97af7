// Queries Pagefind. site/search/records.py says what is indexed, and how words are spelt there.
agentic.search ??= (() => {
  const RECORDS_A_BATCH = 8;
  const SECTIONS_A_RECORD = 3;
  const EXCERPT_WORDS = 32;
  // They would fill the largest index files, so each is indexed as a mark; the list is that of records.py.
  const STOP_WORDS = "a and au aux de des du en et la le les of the un une".split(" ");
  let engine;

  const fold = (text) => text.normalize("NFKD").toLowerCase().replaceAll("œ", "oe").replaceAll("æ", "ae").replaceAll("ø", "o");
  const letters = (text) => fold(text).replace(/[^\p{L}\p{N}]/gu, "");
  const LIGATURES = { o: "œ", O: "Œ", a: "æ", A: "Æ" };
  const asWritten = (text) => text.replace(/([oOaA])\u2060e/g, (_, letter) => LIGATURES[letter]).replace(/\u2060 ?/g, "")
    .replace(/[\ufde0-\ufdef]/g, (mark) => STOP_WORDS[mark.charCodeAt(0) - 0xfde0]);

  function termsOf(query) {
    const spelt = query.normalize("NFC").replace(/œ/gi, "oe").replace(/æ/gi, "ae")
      .replace(/(^|[^\p{L}])(?:[cdjlmnst]|\p{L}{0,5}qu)['’](?=\p{L})/giu, "$1");
    // Pagefind knows "P-020" and "@composer-2.5" as single words, without their punctuation.
    const terms = spelt.split(/\s+/).map((word) => word.replace(/[^\p{L}\p{N}]/gu, "")).filter(Boolean);
    return terms.filter((term) => !STOP_WORDS.includes(term.toLowerCase()));
  }

  // Pagefind answers an unknown word with whatever shares its first letters; a stem must share more.
  const stemOf = (term) => {
    const whole = letters(term);
    return /\d/.test(whole) ? whole : whole.slice(0, Math.max(4, Math.ceil(whole.length * 0.55)));
  };

  const matches = (word, stems) => stems.some((stem) => letters(word).includes(stem));

  function excerpt(words, start, end, marked) {
    const first = [...marked].filter((index) => index >= start && index < end).sort((a, b) => a - b)[0] ?? start;
    const from = Math.max(start, Math.min(first - 8, end - EXCERPT_WORDS));
    const to = Math.min(end, from + EXCERPT_WORDS);
    const parts = words.slice(from, to).map((word, offset) => ({
      text: asWritten(word),
      isMatch: marked.has(from + offset),
      gap: word.endsWith("\u2060") ? "" : " ",
    }));
    return [{ text: from > start ? "…" : "", gap: "" }, ...parts, { text: to < end ? "…" : "", gap: "" }];
  }

  function hitsIn(record, stems) {
    const words = record.content.split(/\s+/);
    const page = record.meta.url.slice(2);
    const headings = record.anchors.filter((anchor) => /^h[2-6]$/.test(anchor.element) && anchor.text);
    const starts = headings[0]?.location === 0 ? headings : [{ location: 0 }, ...headings];
    const marked = new Set(record.locations.filter((index) => matches(words[index] ?? "", stems)));
    const hits = starts.map((heading, number) => {
      const end = starts[number + 1]?.location ?? words.length;
      const matched = [...marked].filter((index) => index >= heading.location && index < end).map((index) => letters(words[index]));
      const isEntry = heading.id?.includes("/");
      const ownTitle = heading.text ?? record.meta.title ?? "";
      const title = asWritten(heading.text ?? "").replace(/\s+/g, " ").trim();
      return {
        url: isEntry ? heading.id : heading.id ? `${page.split("#")[0]}#${heading.id}` : page,
        label: isEntry ? title : [record.meta.title, title].filter(Boolean).join(" › "),
        kind: record.meta.kind,
        isEntry,
        coverage: stems.filter((stem) => matched.some((word) => word.includes(stem))).length,
        excerpt: excerpt(words, Math.min(end, heading.location + ownTitle.trim().split(/\s+/).length), end, marked),
      };
    });
    const best = Math.max(...hits.map((hit) => hit.coverage));
    if (stems.length && !best) return [];
    // Entries that share a record are results of their own; a page is shown by its best sections.
    const limit = hits[0].isEntry ? Infinity : stems.length ? SECTIONS_A_RECORD : 1;
    return hits.filter((hit) => hit.coverage === best).slice(0, limit);
  }

  async function exactHits(query, filters) {
    const named = letters(query) && !filters.agent && !filters.tag ? await agentic.cards(letters(query)) : [];
    return named.filter((card) => card.kind === (filters.kind ?? card.kind))
      .map((card) => ({ ...card, excerpt: [{ text: [card.detail, card.text].filter(Boolean).join(" — "), gap: "" }] }));
  }

  /** Returns a function that gives the next hits, and whether more may follow. */
  return async function search(query, filters) {
    const terms = termsOf(query);
    const stems = terms.map(stemOf);
    engine ??= (agentic.disk?.load("pagefind/pagefind.js") ?? import(new URL("pagefind/pagefind.js", agentic.root)))
      .then(async (pagefind) => (await pagefind.options({ noWorker: true }), pagefind));
    const asksSomething = terms.length || Object.keys(filters).length;
    const [exact, { results }] = await Promise.all([
      exactHits(query, filters),
      asksSomething ? engine.then((pagefind) => pagefind.search(terms.join(" ") || null, { filters })) : { results: [] },
    ]);
    const seen = new Set();
    let position = 0;
    return async () => {
      const batch = results.slice(position, (position += RECORDS_A_BATCH));
      const found = (await Promise.all(batch.map((result) => result.data()))).flatMap((record) => hitsIn(record, stems));
      const hits = [...exact, ...found.sort((a, b) => b.coverage - a.coverage)].filter(({ url }) => !seen.has(url) && seen.add(url))
        .map((hit) => ({ ...hit, label: hit.label.split(" ").map((text) => ({ text, gap: " ", isMatch: matches(text, stems) })) }));
      return { hits, hasMore: found.length > 0 && position < results.length };
    };
  };
})();
