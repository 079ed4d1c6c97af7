// In a snapshot, stands in for fetch(), which a browser refuses over file://.
// archive/offline.py wraps each data file as a script that calls `agentic.receive`.
agentic.disk ??= (() => {
  const FRAME = "ag-entries";
  const PATIENCE = 10000;
  const { element, load, root } = agentic;

  async function fetch(path) {
    const url = new URL(path, root);
    Object.assign(url, { search: "", pathname: `${url.pathname}.js` });
    return new Response(Uint8Array.from(atob(await load(url)), (char) => char.charCodeAt(0)));
  }

  /** The entries of another page, which sends them from a hidden frame: a snapshot need not hold them twice. */
  function entriesAt(url) {
    const frame = Object.assign(element("iframe"), { name: FRAME, src: url, hidden: true });
    const done = new AbortController();
    return new Promise((resolve, reject) => {
      addEventListener("message", ({ source, data }) => source === frame.contentWindow && resolve(data), { signal: done.signal });
      frame.onload = () => setTimeout(() => reject(new Error(`${url} could not be loaded`)), PATIENCE);
      document.body.append(frame);
    }).finally(() => {
      done.abort();
      frame.remove();
    });
  }

  // A file has no origin to name; and no page from the network can frame one.
  if (location.protocol === "file:" && window.name === FRAME && parent !== window) {
    parent.postMessage([...document.querySelectorAll(".ag-entry, #register_rows")].map((entry) => entry.outerHTML).join(""), "*");
  }

  return { fetch, entriesAt };
})();
