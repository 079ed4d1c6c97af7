// Unfolds the entry that a permalink leads to.
(() => {
  function unfold() {
    let entry = document.getElementById(location.hash.slice(1));
    while (entry?.matches(".ag-alias")) entry = entry.nextElementSibling;
    entry?.querySelector(".ag-rest")?.setAttribute("open", "");
  }

  addEventListener("hashchange", unfold);
  unfold();
})();
