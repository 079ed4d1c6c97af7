// Cuts text into words, as site/search/words.py does, and says which words resemble each other.
agentic.receive(({ snowball }) => {
  const LONGEST_WORD = 40;
  const LIGATURES = { œ: "oe", æ: "ae", ø: "o", ß: "ss", ς: "σ" };
  const UNSPACED = /[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3005-\u30ff\u3400-\u9fff\u{20000}-\u{3ffff}]/gu;
  const HUMP = /(?<=[a-zà-ÿ])(?=[A-ZÀ-Þ])|(?<=[A-Z0-9])(?=[A-Z][a-z]{2})/;
  const folded = new Map();

  function fold(char) {
    if (!folded.has(char)) {
      const parts = char.normalize("NFKD").toLowerCase().replace(/[œæøßς]/g, (letter) => LIGATURES[letter]);
      const kept = parts.replace(/[^\p{L}\p{N}\u3099\u309a]/gu, "").replace(UNSPACED, " $& ");
      folded.set(char, /[\p{L}\p{N}\p{M}\p{Cf}]/u.test(char) ? kept : " ");
    }
    return folded.get(char);
  }

  /** The first letters of a word, or with a negative count the last. */
  const edge = (word, count) => (count < 0 ? [...word].slice(count) : [...word].slice(0, count)).join("");

  /** Each word of a text, with where it starts and ends there. */
  function tokens(text) {
    const found = [];
    let [open, start] = [null, 0];
    for (const char of text) {
      const end = start + char.length;
      for (const letter of fold(char)) {
        if (letter === " ") open = null;
        else if (open) open.word += letter;
        else found.push((open = { word: letter, start, end }));
      }
      if (open) open.end = end;
      start = end;
    }
    for (const token of found) if (token.word.length > LONGEST_WORD) token.word = edge(token.word, LONGEST_WORD);
    return found;
  }

  /** The parts of a `camelCaseWord`; none for any other word. */
  const partsOf = (written) => (HUMP.test(written) ? tokens(written.split(HUMP).join(" ")).map(({ word }) => word) : []);

  /** Its French stem and its English one: a world often mixes both languages. */
  function stems(word) {
    // The French stemmer needs the accents of these endings.
    const accented = word.replace(/ee(?=s?$)/, "ée").replace(/iere(?=s?$)/, "ière").replace(/ite(?=s?$)/, "ité").replace(/erent$/, "èrent");
    return [snowball.french.stemWord(accented), snowball.english.stemWord(word)];
  }

  /** Whether one letter changed, added or dropped, or two swapped, make one word of the other. */
  function isTypo(one, other) {
    if (Math.abs(one.length - other.length) > 1 || one === other) return false;
    let at = 0;
    while (one[at] === other[at]) at++;
    const restsAgree = (skipped, otherSkipped) => one.slice(at + skipped) === other.slice(at + otherSkipped);
    const isSwap = one[at] === other[at + 1] && one[at + 1] === other[at] && restsAgree(2, 2);
    return isSwap || restsAgree(1, 1) || restsAgree(1, 0) || restsAgree(0, 1);
  }

  return { edge, tokens, partsOf, stems, isTypo };
});
