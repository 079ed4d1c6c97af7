// Marks the lines that were not there when "Mark as seen" was last pressed, on any page of the site.
// It compares keys, not dates, as a commit may arrive long after it was made.
for (const notice of document.querySelectorAll("[data-visit]")) {
  const KEYS_KEPT = 20000;
  const name = `agentic-seen ${new URL(notice.dataset.site, location).pathname}`;
  const lines = [...document.querySelectorAll("[data-news]")];
  const keysOf = (line) => line.dataset.news.split(" ");
  const seen = () => new Set(JSON.parse(localStorage[name] ?? "[]"));
  const remember = (keys) => (localStorage[name] = JSON.stringify([...new Set([...keys, ...seen()])].slice(0, KEYS_KEPT)));

  const show = () => {
    const known = seen();
    const fresh = lines.filter((line) => !keysOf(line).every((key) => known.has(key)));
    for (const mark of document.querySelectorAll(".ag-new")) mark.remove();
    for (const line of fresh) {
      const mark = Object.assign(document.createElement("span"), { className: "ag-badge ag-new", textContent: notice.dataset.mark });
      (line.querySelector("div") ?? line).prepend(mark, " ");
      line.closest("details")?.setAttribute("open", "");
    }
    notice.querySelector("b").textContent = fresh.length;
    notice.hidden = !fresh.length;
  };

  // Nothing is new in a list that this browser meets for the first time. The record holds the lists' names too.
  for (const list of notice.dataset.visit.split(" ").filter((each) => each && !seen().has(each))) {
    const own = lines.filter((line) => Boolean(line.closest(".ag-news")) === (list === "changes"));
    remember([...own.flatMap(keysOf), list]);
  }
  notice.querySelector("button").onclick = () => {
    remember([...lines.flatMap(keysOf), ...notice.dataset.visit.split(" ")]);
    show();
  };
  addEventListener("storage", show);
  show();
}
