// Filters a stream by agent and level. For a long one, an index says which pages to fetch.
(() => {
  const ENTRIES_A_BATCH = 30;
  const form = document.getElementById("stream_filters");
  const all = document.getElementById("stream_entries");
  const matches = document.getElementById("stream_matches");
  const [status, list, more] = matches.children;
  const own = [...all.querySelectorAll(".ag-entry")];
  let index;
  let latest = 0;

  async function fetched(url, get = fetch) {
    const response = await get(url);
    if (!response.ok) throw new Error(`${response.status} for ${url}`);
    return response;
  }

  async function entriesAt(url) {
    const html = await (url.protocol === "file:" && agentic.disk ? agentic.disk.entriesAt(url) : (await fetched(url)).text());
    const page = new DOMParser().parseFromString(html, "text/html");
    for (const node of page.querySelectorAll(".ag-entry :is([href]:not([href^='#']), [src])")) {
      const name = node.hasAttribute("href") ? "href" : "src";
      node.setAttribute(name, new URL(node.getAttribute(name), url));
    }
    return [...page.querySelectorAll(".ag-entry")];
  }

  /** For each page that holds a match: how many, and how to get its entries. */
  async function sources(wanted) {
    if (!form.dataset.index) {
      return [{ count: own.filter((entry) => wanted(entry.dataset)).length, load: () => own.map((entry) => entry.cloneNode(true)) }];
    }
    index ??= await (await fetched(new URL(form.dataset.index, location.href), agentic.disk?.fetch)).json();
    const { agents, levels, pages } = index;
    const decode = (code) => ({ agent: agents[Math.floor(code / levels.length)], level: levels[code % levels.length] });
    return pages
      .map((page) => ({ count: page.entries.map(decode).filter(wanted).length, load: () => entriesAt(new URL(page.url, agentic.root)) }))
      .filter((page) => page.count);
  }

  async function update() {
    const turn = ++latest;
    const chosen = [...new FormData(form)].filter(([, value]) => value);
    const wanted = (entry) => chosen.every(([name, value]) => entry[name] === value);
    history.replaceState(null, "", location.pathname + (chosen.length ? `?${new URLSearchParams(chosen)}` : ""));
    list.replaceChildren();
    [all.hidden, matches.hidden, more.hidden] = [chosen.length > 0, !chosen.length, true];
    if (!chosen.length) return;

    const pending = await sources(wanted);
    const total = pending.reduce((sum, page) => sum + page.count, 0);
    async function extend() {
      more.hidden = true;
      const batch = [];
      for (let count = 0; pending.length && count < ENTRIES_A_BATCH; count += batch.at(-1).count) batch.push(pending.shift());
      const entries = (await Promise.all(batch.map((page) => page.load()))).flat();
      if (turn !== latest) return;
      for (const entry of entries.filter((each) => wanted(each.dataset))) {
        entry.removeAttribute("id");
        list.append(entry);
      }
      status.textContent = total ? `${form.dataset.found} ${total}` : form.dataset.none;
      Object.assign(more, { hidden: !pending.length, onclick: reporting(extend) });
    }
    await extend();
  }

  const reporting = (action) => () => action().catch(() => (status.textContent = form.dataset.failed));

  form.hidden = false;
  form.addEventListener("change", reporting(update));
  const asked = [...new URLSearchParams(location.search)].filter(([name]) => form.elements.namedItem(name));
  for (const [name, value] of asked) form.elements.namedItem(name).value = value;
  if (asked.length) addEventListener("DOMContentLoaded", reporting(update));
})();
