// The mouse or a finger: press a bar to pick its span, drag its end to move that edge, drag over words to select them.

export function listen(container, { pick, select, dragEdge, dropEdge }) {
  let drag = null;
  const wordAt = ({ clientX, clientY }) => document.elementFromPoint(clientX, clientY)?.closest(".piece")?.dataset.word;

  container.addEventListener("pointerdown", (event) => {
    const [word, bar, { edge }] = [wordAt(event), event.target.closest(".bar"), event.target.dataset];
    if (event.button || word === undefined) return;
    container.setPointerCapture(event.pointerId); // the element pressed is redrawn at once
    drag = { word, edge, from: bar ? null : +word };
    if (bar) pick(+bar.dataset.span);
    else select(event.shiftKey ? undefined : +word, +word);
  });
  container.addEventListener("pointermove", (event) => {
    const word = drag && wordAt(event);
    if (!word || word === drag.word) return;
    drag.word = word;
    if (drag.edge) dragEdge(drag.edge, +word);
    else if (drag.from !== null) select(drag.from, +word);
  });
  container.addEventListener("lostpointercapture", () => {
    drag = null;
    dropEdge();
  });
}
