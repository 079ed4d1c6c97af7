// Keeps the reader's place through a reload and through Back: what they typed, unfolded and loaded, and how far they read.
// A preview reloads at each edit of the world, and the browser restores neither focus nor what scripts added.
addEventListener("DOMContentLoaded", () => {
  const PATIENCE = 20000;
  const name = () => `agentic-place ${location.pathname}${location.search}`;
  const all = (selector) => [...document.querySelectorAll(selector)];
  const fields = () => all("input[type=search]");
  const foldName = (fold) => `${fold.closest("[id]")?.id} ${fold.querySelector("summary")?.textContent}`;
  let batches = 0;
  let wanted = null;

  /** A link near the top of the window, as new entries may come above it. */
  function landmark() {
    const links = all("article a[href]").filter((link) => link.checkVisibility?.() ?? link.offsetParent);
    const isUnique = (link) => links.every((other) => other === link || other.href !== link.href);
    const link = scrollY && links.find((each) => each.getBoundingClientRect().top > 0 && isUnique(each));
    return link ? { href: link.href, top: link.getBoundingClientRect().top } : null;
  }

  function save() {
    const typed = fields().map((field) => [field.value, field === document.activeElement, field.selectionStart, field.selectionEnd]);
    const open = all("article details[open]").map(foldName);
    // A second reload may come before the first is made good.
    const reached = wanted ?? { batches, scroll: scrollY, mark: landmark() };
    sessionStorage[name()] = JSON.stringify({ ...reached, typed, open });
  }

  function restore({ typed, open, ...reached }) {
    fields().forEach((field, number) => {
      const [text, hasFocus, start, end] = typed[number] ?? [field.value];
      const isNew = field.value !== text;
      field.value = text;
      if (hasFocus) field.focus({ preventScroll: true });
      if (hasFocus) field.setSelectionRange(start, end);
      if (isNew || (hasFocus && field.closest(".ag-search"))) field.dispatchEvent(new Event("input", { bubbles: true }));
    });
    wanted = reached;
    function advance() {
      if (!wanted) return watcher.disconnect();
      for (const fold of all("article details:not([open])")) fold.open = open.includes(foldName(fold));
      const more = all("[data-more]").find((button) => button.offsetParent);
      if (more && batches < wanted.batches) return more.click();
      const link = all("article a[href]").find((each) => each.href === wanted.mark?.href && each.offsetParent);
      scrollTo(scrollX, link ? scrollY + link.getBoundingClientRect().top - wanted.mark.top : wanted.scroll);
      if (batches >= wanted.batches && (link || (!wanted.mark && Math.abs(scrollY - wanted.scroll) < 2))) wanted = null;
    }
    const watcher = new MutationObserver(advance);
    watcher.observe(document.querySelector("article"), { subtree: true, childList: true, attributeFilter: ["hidden"] });
    for (const type of ["wheel", "keydown", "pointerdown"]) addEventListener(type, () => (wanted = null), { once: true });
    setTimeout(() => (wanted = null), PATIENCE);
    advance();
  }

  addEventListener("click", ({ target }) => target.matches?.("[data-more]") && batches++);
  addEventListener("input", ({ target, isTrusted }) => isTrusted && target.closest("article") && (batches = 0));
  // A browser may refuse storage, and the page must work without it.
  addEventListener("pagehide", () => {
    try {
      save();
      history.scrollRestoration = "auto";
    } catch {}
  });
  try {
    const isReturn = ["reload", "back_forward"].includes(performance.getEntriesByType("navigation")[0].type);
    if (isReturn && sessionStorage[name()]) {
      history.scrollRestoration = "manual";
      restore(JSON.parse(sessionStorage[name()]));
    }
  } catch {}
});
