// Filters and sorts the sessions over all their pages. The address holds the choice.
(() => {
  const ROWS_A_BATCH = 100;
  const SIGNS = { pour: "✓", nuance: "≈", contre: "✕", abstention: "○" };
  const form = document.getElementById("session_filters");
  const all = document.getElementById("session_rows");
  const matches = document.getElementById("session_matches");
  const [status, list, more] = matches.children;
  const words = form.dataset;
  const source = new URL(words.source, location.href);
  const root = new URL("..", source);
  const selects = [...form.elements];
  let data;

  const load = () =>
    new Promise((resolve, reject) => {
      const script = Object.assign(document.createElement("script"), { src: source, onerror: reject });
      script.addEventListener("sessions", (event) => resolve(event.detail));
      form.append(script);
    });

  function element(name, className, ...children) {
    const node = document.createElement(name);
    if (className) node.className = className;
    node.append(...children);
    return node;
  }

  function row(session) {
    const { outcomes } = session;
    const tone = outcomes.includes("uncertain") ? "unsure" : outcomes[0] === "tie" ? "split" : (outcomes[0] ?? "none");
    const badge = (shown, style, text) => (shown ? [element("span", `ag-badge ${style}`, text), " "] : []);
    const link = Object.assign(element("a", "", session.label), { href: new URL(session.url, root) });
    const about = element(
      "p", "",
      ...badge(true, `ag-tone--${tone}`, session.result),
      ...badge(outcomes.includes("differs"), "ag-badge--alert", `≠ ${words.differs}`),
      element("span", "ag-quiet", [session.about, form.elements.order?.value && session.lead].filter(Boolean).join(" · ")),
    );
    const item = element("li", "", element("div", "", link, " ", ...badge(session.withheld, "ag-badge--withheld", words.withheld), about));
    const bar = element("span", "ag-bar");
    bar.ariaHidden = "true";
    for (const [side, count] of session.bar) {
      const part = element("i", `ag-tone--${side === "other" ? "abstention" : side}`, `${SIGNS[side] ?? ""} ${count}`);
      part.style.flex = count;
      bar.append(part);
    }
    if (session.bar.length) item.append(bar);
    return item;
  }

  function found({ voters, sessions }, { type, outcome, month, voter, order }) {
    const number = voters.indexOf(voter);
    const kept = sessions.filter(
      (session) =>
        (!type || session.type === type) &&
        (!outcome || session.outcomes.includes(outcome)) &&
        (!month || session.month === month) &&
        (!voter || session.voters.includes(number)),
    );
    // A session without a margin comes last in either order.
    const rank = ({ margin }) => (margin === null ? 2 : order === "closest" ? margin : -margin);
    return order ? kept.sort((a, b) => rank(a) - rank(b)) : kept;
  }

  const isFiltered = () => selects.some((select) => select.value);

  async function show(atLeast = ROWS_A_BATCH) {
    all.hidden = isFiltered();
    matches.hidden = !all.hidden;
    if (matches.hidden) return;
    let sessions;
    try {
      sessions = found(await (data ??= load()), Object.fromEntries(new FormData(form)));
      status.textContent = sessions.length ? `${words.found} ${sessions.length}` : words.none;
    } catch {
      [data, sessions, status.textContent] = [undefined, [], words.failed];
    }
    const extend = (count) => {
      list.append(...sessions.slice(list.children.length, list.children.length + count).map(row));
      more.hidden = list.children.length === sessions.length;
    };
    list.replaceChildren();
    extend(atLeast);
    more.onclick = () => {
      extend(ROWS_A_BATCH);
      remember(list.children.length);
    };
  }

  function remember(rows = "") {
    const address = new URL(location.href);
    for (const { name, value } of [...selects, { name: "rows", value: rows }]) {
      if (value) address.searchParams.set(name, value);
      else address.searchParams.delete(name);
    }
    history.replaceState(history.state, "", address);
  }

  const asked = new URLSearchParams(location.search);
  for (const select of selects) {
    const value = asked.get(select.name) ?? "";
    // A value that no session has any more must match nothing, and not everything.
    if (![...select.options].some((option) => option.value === value)) select.add(new Option(value, value));
    select.value = value;
  }
  form.addEventListener("change", () => {
    remember();
    show();
  });
  form.hidden = false;
  show(Math.max(ROWS_A_BATCH, Number(asked.get("rows")) || 0));
})();
