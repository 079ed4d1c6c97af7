// Shows one runtime's regards, or all of them side by side. The choice holds for every page.
(() => {
  const KEY = "agentic.runtime";
  const groups = document.querySelectorAll("[data-runtimes]:has(.ag-switch)");

  // Not the name itself, as a locked site must leave no word in the browser.
  const idOf = (name) => String([...name].reduce((hash, char) => (hash * 31 + char.codePointAt(0)) % 65521, 0));

  function show(runtime, linked) {
    for (const group of groups) {
      const buttons = [...group.querySelector(".ag-switch").children];
      const hidesLinked = group.contains(linked) && idOf(linked.dataset.runtime) !== runtime;
      const chosen = (!hidesLinked && buttons.find((button) => idOf(button.value) === runtime)) || buttons[0];
      for (const button of buttons) button.setAttribute("aria-pressed", button === chosen);
      for (const card of group.querySelectorAll("[data-runtime]")) {
        card.hidden = Boolean(chosen.value) && card.dataset.runtime !== chosen.value;
      }
    }
  }

  // A link to a card wins over the choice.
  const restore = () => show(localStorage.getItem(KEY), document.getElementById(location.hash.slice(1))?.closest("[data-runtime]") ?? null);

  for (const group of groups) {
    const buttons = group.querySelector(".ag-switch");
    buttons.hidden = false;
    buttons.addEventListener("click", ({ target }) => {
      if (!target.matches("button")) return;
      show(idOf(target.value), null);
      localStorage.setItem(KEY, idOf(target.value));
    });
  }
  addEventListener("hashchange", restore);
  restore();
})();
