// Shows one runtime's regards, or all of them side by side.
for (const group of document.querySelectorAll("[data-runtimes]:has(.ag-switch)")) {
  const buttons = group.querySelector(".ag-switch");
  buttons.hidden = false;
  buttons.addEventListener("click", ({ target }) => {
    if (!target.matches("button")) return;
    for (const button of buttons.children) button.setAttribute("aria-pressed", button === target);
    for (const card of group.querySelectorAll("[data-runtime]")) {
      card.hidden = Boolean(target.value) && card.dataset.runtime !== target.value;
    }
  });
}
