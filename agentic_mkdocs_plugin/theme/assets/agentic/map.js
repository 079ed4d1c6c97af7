// In a drawing, brings out the lines of the agent under the pointer or the focus.
for (const frame of document.querySelectorAll(".ag-drawing")) {
  const highlight = ({ target }) => {
    const spot = target.closest("[data-spot]")?.dataset.spot;
    const allies = new Set([spot]);
    for (const path of frame.querySelectorAll("[data-ends]")) {
      const ends = path.dataset.ends.split(" ");
      if (path.classList.toggle("ag-map__lit", ends.includes(spot))) ends.forEach((end) => allies.add(end));
    }
    for (const link of frame.querySelectorAll("[data-spot]")) link.classList.toggle("ag-map__lit", allies.has(link.dataset.spot));
    frame.classList.toggle("ag-map--focused", spot !== undefined);
  };

  for (const event of ["mouseover", "mouseleave", "focusin"]) frame.addEventListener(event, highlight);
  // A finger cannot hover: its tap on a dot brings out the lines, and on a name opens the agent.
  frame.addEventListener("click", (event) => {
    if (event.pointerType !== "touch" || !event.target.matches("circle, .ag-map__emoji")) return;
    event.preventDefault();
    event.stopPropagation();
    highlight(event);
  });
  frame.scrollLeft = (frame.scrollWidth - frame.clientWidth) / 2;
}
