// Brings out the alliances of the agent under the pointer or the focus.
(() => {
  const frame = document.querySelector(".ag-map");

  function highlight({ target }) {
    const spot = target.closest("[data-spot]")?.dataset.spot;
    const allies = new Set([spot]);
    for (const path of frame.querySelectorAll("[data-ends]")) {
      const ends = path.dataset.ends.split(" ");
      if (path.classList.toggle("ag-map__lit", ends.includes(spot))) ends.forEach((end) => allies.add(end));
    }
    for (const link of frame.querySelectorAll("[data-spot]")) link.classList.toggle("ag-map__lit", allies.has(link.dataset.spot));
    frame.classList.toggle("ag-map--focused", spot !== undefined);
  }

  for (const event of ["mouseover", "mouseleave", "focusin"]) frame.addEventListener(event, highlight);
  frame.scrollLeft = (frame.scrollWidth - frame.clientWidth) / 2;
})();
