// Marks the lines that this browser had not shown before this visit. It compares keys, not dates,
// as a commit may arrive long after it was made. A visit lasts as long as its tab, through live reloads.
for (const notice of document.querySelectorAll("[data-visit]")) {
  const name = `agentic-seen ${new URL(notice.dataset.site, location).pathname} ${notice.dataset.visit}`;
  const lines = [...document.querySelectorAll("[data-news]")];
  const keys = JSON.stringify(lines.map((line) => line.dataset.news));

  const show = () => {
    const seen = new Set(JSON.parse(sessionStorage[name]));
    const fresh = lines.filter((line) => !seen.has(line.dataset.news));
    for (const mark of document.querySelectorAll(".ag-new")) mark.remove();
    for (const line of fresh) {
      const mark = document.createElement("span");
      mark.className = "ag-badge ag-new";
      mark.textContent = notice.dataset.mark;
      line.querySelector("div").prepend(mark, " ");
      line.closest("details")?.setAttribute("open", "");
    }
    notice.querySelector("b").textContent = fresh.length;
    notice.hidden = !fresh.length;
  };

  sessionStorage[name] ??= localStorage[name] ?? keys;
  localStorage[name] = keys;
  notice.querySelector("button").onclick = () => {
    sessionStorage[name] = keys;
    show();
  };
  show();
}
