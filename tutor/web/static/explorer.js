// What the explorers share: a chart to draw on, and a form whose controls redraw it.

const MARGIN = { left: 56, right: 16, top: 10, bottom: 40 };

export const written = (value, places = 1) =>
  value.toLocaleString("en", { maximumFractionDigits: places, signDisplay: "negative" }).replace("-", "−");

export const evenly = (low, high, count) => Array.from({ length: count }, (_, i) => low + ((high - low) * i) / (count - 1));

/** Clears an <svg> and draws its axes. Each axis is { low, high, ticks, label } and may have a `warp` to bend it. */
export function chart(id, x, y) {
  const svg = document.getElementById(id);
  const { width, height } = svg.getBoundingClientRect();
  const [left, right, top, bottom] = [y.label ? MARGIN.left : MARGIN.right, width - MARGIN.right, MARGIN.top, height - MARGIN.bottom];
  const [across, up] = [scale(x, left, right), scale(y, bottom, top)];
  const add = (tag, attributes, text = "") => {
    const element = svg.appendChild(document.createElementNS(svg.namespaceURI, tag));
    for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
    element.textContent = text;
  };

  svg.replaceChildren();
  for (const tick of uncrowded(x.ticks, across, 44)) {
    add("line", { class: "grid-line", x1: across(tick), x2: across(tick), y1: top, y2: bottom });
    add("text", { x: across(tick), y: bottom + 16, "text-anchor": "middle" }, tickText(tick));
  }
  for (const tick of uncrowded(y.ticks, up, 22)) {
    add("line", { class: "grid-line", x1: left, x2: right, y1: up(tick), y2: up(tick) });
    add("text", { x: left - 5, y: up(tick) + 4, "text-anchor": "end" }, tickText(tick));
  }
  add("text", { x: (left + right) / 2, y: height - 5, "text-anchor": "middle" }, x.label);
  add("text", { transform: `translate(11 ${(top + bottom) / 2}) rotate(-90)`, "text-anchor": "middle" }, y.label);

  return {
    line: (kind, points) => add("polyline", { class: kind, points: points.map(([a, b]) => [across(a), up(b)]).join(" ") }),
    dot: (a, b, kind = "", r = 4.5) => add("circle", { class: kind, cx: across(a), cy: up(b), r }),
    bar: (from, to, size) => add("rect", { x: across(from), width: across(to) - across(from) - 1, y: up(size), height: bottom - up(size) }),
  };
}

function scale({ low, high, warp = (value) => value }, start, end) {
  return (value) => start + ((end - start) * (warp(value) - warp(low))) / (warp(high) - warp(low));
}

/** Earlier ticks win where two would be too close to read. */
function uncrowded(ticks, place, room) {
  return ticks.reduce((kept, tick) => (kept.every((other) => Math.abs(place(other) - place(tick)) >= room) ? [...kept, tick] : kept), []);
}

const tickText = (tick) => (tick >= 10000 ? tick.toLocaleString("en", { notation: "compact" }) : written(tick, 3));

/** Calls `draw` with the form's controls now and on every change. It returns the reading, and each slider's value in words. */
export function explore(draw) {
  const form = document.getElementById("explorer");
  const redraw = () => {
    const { reading, ...sliders } = draw(form.elements);
    document.getElementById("reading").textContent = reading;
    for (const [name, words] of Object.entries(sliders)) {
      document.getElementById(`${name}-value`).textContent = words;
      form.elements[name].setAttribute("aria-valuetext", words);
    }
  };
  form.addEventListener("input", redraw);
  form.addEventListener("submit", (event) => event.preventDefault());
  addEventListener("resize", redraw);
  redraw();
}
