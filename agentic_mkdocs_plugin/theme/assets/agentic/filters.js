// Filters a stream by agent and level, and a register by its status and one other column.
// The choice is kept in the page's address. A long list's other pages are fetched: a stream's as its index says.
(() => {
  const ENTRIES_A_BATCH = 30;
  const ITEMS = ".ag-entry, #register_rows tbody tr";
  const form = document.querySelector("#stream_filters, #register_filters");
  const all = document.querySelector("#stream_entries, #register_rows");
  const matches = form.nextElementSibling;
  const [status, more] = [matches.firstElementChild, matches.lastElementChild];
  const list = matches.querySelector("ol, tbody");
  const own = [...all.querySelectorAll("[data-level], [data-status]")];
  const selects = [...form.querySelectorAll("select")];
  let index;
  let rows;
  let latest = 0;

  async function fetched(url, get = fetch) {
    const response = await get(url);
    if (!response.ok) throw new Error(`${response.status} for ${url}`);
    return response;
  }

  async function entriesAt(url) {
    const html = await (url.protocol === "file:" && agentic.disk ? agentic.disk.entriesAt(url) : (await fetched(url)).text());
    const page = new DOMParser().parseFromString(html, "text/html");
    for (const node of page.querySelectorAll(`:is(${ITEMS}) :is([href]:not([href^='#']), [src])`)) {
      const name = node.hasAttribute("href") ? "href" : "src";
      node.setAttribute(name, new URL(node.getAttribute(name), url));
    }
    return [...page.querySelectorAll(ITEMS)];
  }

  /** The whole list in parts, each with the filtered values of its items and a way to get them. */
  async function parts() {
    if (form.dataset.pages) rows ??= (await Promise.all(form.dataset.pages.trim().split(" ").map((url) => entriesAt(new URL(url, location.href))))).flat();
    const known = rows ?? own;
    if (!form.dataset.index) return [{ items: known.map((item) => item.dataset), load: () => known.map((item) => item.cloneNode(true)) }];
    index ??= await (await fetched(new URL(form.dataset.index, location.href), agentic.disk?.fetch)).json();
    const { agents, levels, pages } = index;
    offer(form.elements.agent, agents);
    offer(form.elements.level, levels);
    const decode = (code) => ({ agent: agents[Math.floor(code / levels.length)], level: levels[code % levels.length] });
    return pages.map(({ url, month, entries }) => ({ month, items: entries.map(decode), load: () => entriesAt(new URL(url, agentic.root)) }));
  }

  /** A month's page lists no choices, as they would change it whenever the stream gains an author. */
  function offer(select, values, always = false) {
    if (!always && !form.dataset.month) return;
    const known = new Set([...select.options].map((option) => option.value));
    for (const value of new Set(values)) if (!known.has(value)) select.add(new Option(`${select.dataset.prefix ?? ""}${value}`, value));
  }

  /** Writes the choice into this page's address and into the links to the other pages of the list. */
  function remember() {
    const withChoice = (address) => {
      const url = new URL(address);
      for (const { name, value } of selects) value ? url.searchParams.set(name, value) : url.searchParams.delete(name);
      return url;
    };
    history.replaceState(history.state, "", withChoice(location.href));
    const links = `.ag-activity a, .ag-pager a${form.dataset.month ? ", .ag-neighbours a, .ag-trail a:last-child, .ag-all-months" : ""}`;
    for (const link of document.querySelectorAll(links)) link.href = withChoice(link.href);
  }

  function drawActivity(found) {
    const bars = [...document.querySelectorAll(".ag-activity a")];
    const counts = bars.map(({ dataset }) => (found ? total(found.filter((part) => part.month === dataset.month)) : Number(dataset.size)));
    bars.forEach((bar, n) => {
      bar.querySelector("b").textContent = counts[n];
      bar.querySelector("i").style.height = `${(2.4 * counts[n]) / Math.max(1, ...counts)}rem`;
    });
  }

  const total = (found) => found.reduce((sum, part) => sum + part.count, 0);

  async function update() {
    const turn = ++latest;
    const chosen = selects.filter((select) => select.value).map(({ name, value }) => [name, value]);
    const wanted = (item) => chosen.every(([name, value]) => item[name] === value || item[name].split(", ").includes(value));
    remember();
    list.replaceChildren();
    status.textContent = "";
    [all.hidden, matches.hidden, more.hidden] = [chosen.length > 0, !chosen.length, true];
    if (!chosen.length) return drawActivity();

    const counted = (await parts()).map((part) => ({ ...part, count: part.items.filter(wanted).length }));
    if (turn !== latest) return;
    if (form.dataset.index) drawActivity(counted);
    const pending = counted.filter(({ count, month }) => count && (!month || !form.dataset.month || month === form.dataset.month));
    const found = total(pending);
    async function extend() {
      more.hidden = true;
      const batch = [];
      while (pending.length && total(batch) < ENTRIES_A_BATCH) batch.push(pending.shift());
      const items = (await Promise.all(batch.map((part) => part.load()))).flat();
      if (turn !== latest) return;
      for (const item of items.filter((each) => wanted(each.dataset))) {
        item.removeAttribute("id");
        list.append(item);
      }
      status.textContent = found ? `${form.dataset.found} ${found}` : form.dataset.none;
      Object.assign(more, { hidden: !pending.length, onclick: reporting(extend) });
    }
    await extend();
  }

  const reporting = (action) => () => action().catch(() => (status.textContent = form.dataset.failed));

  const asked = new URLSearchParams(location.search);
  for (const select of selects) {
    const values = own.flatMap((item) => item.dataset[select.name].split(", "));
    offer(select, values.sort());
    offer(select, [asked.get(select.name) ?? ""], true);
    select.value = asked.get(select.name) ?? "";
    // In a register, one value is worth offering where some rows have none.
    const fewest = form.id === "register_filters" && (form.dataset.pages || values.includes("")) ? 2 : 3;
    select.parentElement.hidden = !select.value && !form.dataset.month && select.length < fewest;
  }
  form.hidden = selects.every((select) => select.parentElement.hidden);
  form.addEventListener("change", reporting(update));
  if (form.dataset.month) form.addEventListener("focusin", reporting(parts), { once: true });
  // `agentic` comes from a deferred script. After an instant navigation it is there already.
  if (selects.some((select) => select.value)) {
    if (document.readyState === "loading") addEventListener("DOMContentLoaded", reporting(update));
    else reporting(update)();
  }
})();
