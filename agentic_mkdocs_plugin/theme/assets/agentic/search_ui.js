// The header's search box and the search page.
(() => {
  const TYPING_DELAY = 150;
  const SUGGESTIONS = 6;
  const { element, root, search } = agentic;
  const box = document.querySelector(".ag-search");
  if (!box || box.dataset.ready) return;
  box.dataset.ready = "true";
  box.action = box.action; // Made absolute, as instant navigation keeps the header.
  const words = JSON.parse(box.dataset.words);

  const highlighted = (parts) => parts.map((part) => (part.isMatch ? element("mark", "", part.text) : part.text));

  function row(hit) {
    const href = new URL(hit.url, root);
    if (href.protocol === "file:" && href.pathname.endsWith("/")) href.pathname += "index.html";
    const link = Object.assign(element("a", "", ...highlighted(hit.label)), { href });
    return element("li", "", link, " ", element("span", "ag-badge", words.kinds[hit.kind]), element("p", "", ...highlighted(hit.excerpt)));
  }

  /** A function that fills `list`; a slow answer never replaces a later one. */
  function presenter(list, status, more, limit) {
    let latest = 0;
    return async (query, filters = {}) => {
      const turn = ++latest;
      async function extend(next, isFirst) {
        const { hits, hasMore, corrected } = await next();
        if (turn !== latest) return;
        if (isFirst) list.replaceChildren();
        const wasEmpty = !list.children.length;
        list.append(...hits.slice(0, limit).map(row));
        if (wasEmpty) status.replaceChildren(...(corrected ? [`${box.dataset.corrected} `, element("b", "", corrected)] : []));
        if (!list.children.length) status.textContent = hasMore ? box.dataset.unfinished : words.none;
        if (more) Object.assign(more, { hidden: !hasMore, onclick: () => show(async () => next, false) });
      }
      async function show(start, isFirst) {
        if (more) more.hidden = true;
        try {
          await extend(await start(), isFirst);
        } catch (error) {
          if (turn === latest) status.textContent = words.failed;
          if (error.cause !== "load") throw error; // A reload or a new deployment may cut a load short.
        }
      }
      if (!query.trim() && !Object.keys(filters).length) {
        list.replaceChildren();
        status.textContent = "";
        if (more) more.hidden = true;
        return;
      }
      await show(() => search(query, filters), true);
    };
  }

  function afterTyping(action) {
    let timer;
    return () => {
      clearTimeout(timer);
      timer = setTimeout(action, TYPING_DELAY);
    };
  }

  const input = box.elements.q;
  const panel = box.querySelector(".ag-search__panel");
  const suggest = presenter(panel.querySelector("ol"), panel.querySelector("[role=status]"), null, SUGGESTIONS);
  input.addEventListener("input", afterTyping(async () => {
    await suggest(input.value).finally(() => (panel.hidden = !input.value.trim() || !box.contains(document.activeElement)));
  }));
  box.addEventListener("focusout", ({ relatedTarget }) => (panel.hidden ||= !box.contains(relatedTarget)));
  // Safari gives a clicked link no focus, which would close the panel under the pointer.
  panel.addEventListener("mousedown", (event) => event.preventDefault());
  panel.addEventListener("click", ({ target }) => target.closest("a") && (panel.hidden = true));
  box.addEventListener("keydown", (event) => {
    const stops = [input, ...panel.querySelectorAll("a, button")];
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step && !panel.hidden) {
      event.preventDefault();
      stops.at((stops.indexOf(document.activeElement) + step) % stops.length).focus();
    } else if (event.key === "Escape") {
      input.focus();
      panel.hidden = true;
    }
  });
  document.addEventListener("keydown", (event) => {
    const isTyping = event.target.closest?.("input:not([type=radio], [type=checkbox]), select, textarea, [contenteditable]");
    if ((event.key === "/" && !isTyping) || (event.key === "k" && (event.ctrlKey || event.metaKey))) {
      event.preventDefault();
      input.focus();
      input.select();
    }
  });

  function setUpSearchPage() {
    const form = document.getElementById("search-form");
    if (!form || form.dataset.ready) return;
    form.dataset.ready = "true";
    const present = presenter(...["search-results", "search-status", "search-more"].map((id) => document.getElementById(id)));
    function update() {
      const chosen = [...new FormData(form)].filter(([, value]) => value);
      const { q = "", ...filters } = Object.fromEntries(chosen);
      history.replaceState(history.state, "", `?${new URLSearchParams(chosen)}`);
      present(q, filters);
    }
    for (const [name, value] of new URLSearchParams(location.search)) {
      if (form.elements.namedItem(name)) form.elements.namedItem(name).value = value;
    }
    form.addEventListener("input", afterTyping(update));
    form.addEventListener("submit", (event) => event.preventDefault());
    update();
  }

  setUpSearchPage();
  // Material announces each page of its instant navigation; from disk, not even the first.
  window.document$?.subscribe(setUpSearchPage);
})();
