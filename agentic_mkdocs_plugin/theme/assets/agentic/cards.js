// What the other scripts share; the cards of agents and protocols, and their preview on hover and focus.
// A world's text only ever enters the page through textContent.
window.agentic ??= (() => {
  const SHARDS = 64; // As in site/exports/api.py.
  const HOVER_DELAY = 250;
  const root = new URL("../../", document.currentScript.src);
  const shards = new Map();

  function element(tag, className, ...children) {
    const node = Object.assign(document.createElement(tag), className && { className });
    node.append(...children);
    return node;
  }

  /** Runs a script, and gives what it hands to `agentic.receive`. Unlike fetch(), it works from disk. */
  function load(path) {
    return new Promise((resolve, reject) => {
      const script = Object.assign(element("script"), { src: new URL(path, root), deliver: resolve });
      script.onload = script.onerror = ({ type }) => {
        script.remove();
        if (type === "load") resolve();
        else reject(new Error(`${path} could not be loaded`, { cause: "load" }));
      };
      document.head.append(script);
    });
  }

  /** The cards that a name or a URL stands for. With a new `version` they are loaded again. */
  async function cards(key, version) {
    const number = [...key].reduce((sum, char) => sum + char.codePointAt(0), 0) % SHARDS;
    const path = `assets/agentic/cards/${number}.js${version === undefined ? "" : `?${version}`}`;
    if (!shards.has(path)) shards.set(path, load(path).then((pairs) => new Map(pairs), () => new Map()));
    return (await shards.get(path)).get(key) ?? [];
  }

  const preview = Object.assign(element("div", "ag-preview md-typeset"), { id: "ag-preview", role: "tooltip" });
  let previewed = null;
  let timer;

  function hide() {
    clearTimeout(timer);
    previewed?.removeAttribute("aria-describedby");
    previewed = null;
    preview.remove();
  }

  async function show(link, key) {
    hide();
    previewed = link;
    const [card] = await cards(key);
    if (!card || previewed !== link) return;
    preview.replaceChildren(element("b", "", card.label), element("p", "ag-quiet", card.detail), element("p", "", card.text));
    document.body.append(preview);
    link.setAttribute("aria-describedby", preview.id);
    const box = link.getBoundingClientRect();
    const fitsBelow = box.bottom + preview.offsetHeight + 12 < innerHeight;
    const left = Math.min(box.left, document.documentElement.clientWidth - preview.offsetWidth - 8);
    preview.style.left = `${scrollX + Math.max(8, left)}px`;
    preview.style.top = `${scrollY + (fitsBelow ? box.bottom + 6 : box.top - preview.offsetHeight - 6)}px`;
  }

  function mentionAt(target) {
    const link = target.closest?.("article a[href]:not(.ag-cover, nav a)");
    if (!link || !/@|P[-‑]\d/.test(link.textContent)) return null;
    const url = new URL(link.getAttribute("href"), location.href).href;
    const key = url.startsWith(root.href) && url.slice(root.href.length).replace(/index\.html$/, "");
    return key && /^(agents|protocols)\/[^/]+\/$/.test(key) ? [link, key] : null;
  }

  document.addEventListener("mouseover", ({ target }) => {
    clearTimeout(timer);
    if (preview.contains(target) || previewed?.contains(target)) return;
    const mention = mentionAt(target);
    timer = setTimeout(() => (mention ? show(...mention) : hide()), HOVER_DELAY);
  });
  document.addEventListener("focusin", ({ target }) => {
    const mention = mentionAt(target);
    if (mention) show(...mention);
    else hide();
  });
  document.addEventListener("keydown", ({ key }) => key === "Escape" && hide());
  document.addEventListener("click", ({ target }) => target.closest?.("a") && hide());

  return { root, element, load, cards, receive: (value) => document.currentScript.deliver(value) };
})();
