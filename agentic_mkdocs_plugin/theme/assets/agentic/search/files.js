// Loads the index. site/search/files.py gives the bytes of its files, and shards.py what each holds.
agentic.receive(({ words: { edge } }) => {
  const FOLDER = "assets/agentic/search-index/";
  const [TITLE, HEADING, FACET] = "¹²³";
  let current;

  const hex = (bytes) => [...bytes].map((byte) => byte.toString(16).padStart(2, "0")).join("");
  const utf8 = (text) => new TextEncoder().encode(text);
  const shardOf = (key, shards) => [...key].reduce((value, char) => (value * 31 + char.codePointAt(0)) % 65521, 0) % shards;
  const wordOf = (term) => (term.endsWith(FACET) ? "" : term.replace(TITLE, "").replace(HEADING, ""));

  async function read(name, version) {
    const deflated = Uint8Array.from(atob(await agentic.load(`${FOLDER}${name}.js?${version}`)), (char) => char.charCodeAt(0));
    const stream = new Response(deflated).body.pipeThrough(new DecompressionStream("deflate"));
    const bytes = new Uint8Array(await new Response(stream).arrayBuffer());
    const end = bytes.indexOf(10);
    return { header: JSON.parse(new TextDecoder().decode(bytes.subarray(0, end))), data: bytes.subarray(end + 1), size: deflated.length };
  }

  /** For each occurrence of a term: its passage and its place there. */
  function occurrencesIn({ header, data }, wanted) {
    const plane = data.length / 5;
    let start = 0;
    for (const [term, count] of header) {
      if (term === wanted) {
        const passages = new Uint32Array(count);
        for (let index = 0, at = start, passage = 0; index < count; index++, at++) {
          passages[index] = passage += data[at] | (data[plane + at] << 8) | (data[2 * plane + at] << 16) | (data[3 * plane + at] << 24);
        }
        return { passages, places: data.subarray(4 * plane + start, 4 * plane + start + count) };
      }
      start += count;
    }
    return { passages: [], places: [] };
  }

  class Index {
    #files = new Map();
    /** How many bytes it has loaded. */
    loaded = 0;

    constructor(manifest) {
      Object.assign(this, manifest);
    }

    #file(name) {
      if (!this.#files.has(name)) {
        const file = read(name, this.version);
        this.#files.set(name, file);
        file.then(({ size }) => (this.loaded += size), () => this.#files.delete(name));
      }
      return this.#files.get(name);
    }

    /** Terms, among them all whose word "starts" or "ends" with the same two letters as this one. */
    async terms(side, word) {
      const file = await this.#file(`${side}/${shardOf(edge(word, side === "starts" ? 2 : -2), this.lists)}`);
      return (file.terms ??= file.header.map(([term, magnitude]) => ({
        term,
        word: wordOf(term),
        magnitude,
        field: term.endsWith(TITLE) ? "title" : term.endsWith(HEADING) ? "heading" : "text",
        parts: magnitude < this.common ? 0 : term.endsWith(FACET) ? 1 : Math.min(2 ** (magnitude - this.common), 64),
      })));
    }

    /** The file that holds a term, or for a common one a part of it. */
    fileOf({ term, word, parts }, part = 0) {
      if (parts) return `common/${hex(utf8(term).subarray(0, 100))}-${part % parts}`;
      return `terms/${shardOf(term.endsWith(FACET) ? term : edge(word, 5), this.shards)}`;
    }

    async occurrences(entry, part) {
      return occurrencesIn(await this.#file(this.fileOf(entry, part)), entry.term);
    }

    /** The passages that a filter keeps; without a value, those that continue the text before them. */
    async facet(name, value) {
      const term = (value === undefined ? name : hex(utf8(`${name}:${value}`))) + FACET;
      const entry = (await this.terms("starts", term)).find((each) => each.term === term);
      return new Set(entry ? (await this.occurrences(entry)).passages : []);
    }

    /** Nothing, if the site has just changed and lost it. */
    async passage(number) {
      const row = (await this.#file(`text/${number >> 20}-${(number >> 8) & 0xfff}`)).header[number & 0xff];
      return row && { url: row[0], kind: row[1], label: row[2], text: row[3] };
    }
  }

  /** The index as it is now: a preview changes at every edit, and a site may be published again. */
  async function open() {
    const { header } = await read("manifest", Date.now());
    if (JSON.stringify(header) !== current?.manifest) current = { manifest: JSON.stringify(header), index: new Index(header) };
    return current.index;
  }

  return { open, bucketOf: (passage) => passage >> 20, blockOf: (passage) => passage >> 8 };
});
