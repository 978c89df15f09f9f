// The page is complete without this script, which adds sorting, filters and tips. It writes only text.
"use strict";

function create(tag, properties) {
  return Object.assign(document.createElement(tag), properties);
}

// Numbers within names sort as numbers: bytes:64 comes before bytes:512.
const collator = new Intl.Collator("en", { numeric: true });

function sortRows(body, column, direction) {
  const keyed = Array.from(body.rows, (row) => {
    const cell = row.cells[column];
    return { row, text: cell.textContent.trim(), order: Number(cell.dataset.order) };
  });
  const isNumeric = keyed.some((key) => !Number.isNaN(key.order));
  const isBlank = (key) => (isNumeric ? Number.isNaN(key.order) : key.text === "");
  keyed.sort((a, b) => {
    // Blanks stay last in both directions.
    if (isBlank(a) || isBlank(b)) return isBlank(a) - isBlank(b);
    return direction * (isNumeric ? a.order - b.order : collator.compare(a.text, b.text));
  });
  body.replaceChildren(); // Taking rows one by one from a long table is slow.
  for (const key of keyed) body.append(key.row);
}

function addSorting(table) {
  const headings = Array.from(table.tHead.rows[0].cells);
  headings.forEach((heading, column) => {
    heading.replaceChildren(create("button", { type: "button", textContent: heading.textContent }));
    heading.addEventListener("click", () => {
      const ascends = heading.getAttribute("aria-sort") !== "ascending";
      for (const other of headings) other.removeAttribute("aria-sort");
      heading.setAttribute("aria-sort", ascends ? "ascending" : "descending");
      sortRows(table.tBodies[0], column, ascends ? 1 : -1);
    });
  });
}

// A row stays if it has every word, and none of those that start with a minus.
function matches(text, words) {
  return words.every((word) =>
    word.startsWith("-") ? word === "-" || !text.includes(word.slice(1)) : text.includes(word));
}

function addFilter(frame, table) {
  const rows = Array.from(table.tBodies[0].rows, (row) => ({
    row,
    text: Array.from(row.cells, (cell) => cell.textContent).join(" ").toLowerCase(),
  }));
  const input = create("input", { type: "search", placeholder: "Filter: words, or -word", spellcheck: false });
  input.setAttribute("aria-label", "Filter: " + table.parentElement.getAttribute("aria-label"));
  input.setAttribute("autocapitalize", "off");
  const count = create("output", { textContent: `${rows.length} rows` });
  input.addEventListener("input", () => {
    const words = input.value.toLowerCase().split(/\s+/);
    for (const { row, text } of rows) row.hidden = !matches(text, words);
    count.textContent = `${rows.filter(({ row }) => !row.hidden).length} of ${rows.length} rows`;
  });
  const bar = create("div", { className: "filter" });
  bar.append(input, count);
  frame.prepend(bar);
}

// Phones hide scroll bars, so a shadow shows that a table has more columns.
function addScrollHint(frame) {
  const pane = frame.querySelector(".scroll");
  const update = () => frame.classList.toggle("has-more", pane.scrollLeft + pane.clientWidth < pane.scrollWidth - 1);
  pane.addEventListener("scroll", update);
  new ResizeObserver(update).observe(pane);
}

// Pointing at a name in a legend fades the other series.
function addHighlight(plot) {
  const series = plot.querySelectorAll(".series");
  const highlight = (chosen) =>
    series.forEach((group, index) => group.classList.toggle("faded", chosen !== null && index !== chosen));
  plot.querySelectorAll(".legend li").forEach((key, index) => {
    key.addEventListener("mouseenter", () => highlight(index));
    key.addEventListener("mouseleave", () => highlight(null));
  });
}

// A finger cannot hit a marker, so the nearest within this many pixels counts.
const reach = 28;

function tipSource(event) {
  const area = event.target.closest(".area");
  if (!area) return event.target.closest("[data-tip]");
  let nearest = null;
  let least = reach;
  for (const point of area.querySelectorAll("[data-tip]")) {
    const box = point.getBoundingClientRect();
    const distance = Math.hypot(box.x + box.width / 2 - event.clientX, box.y + box.height / 2 - event.clientY);
    if (distance < least) [nearest, least] = [point, distance];
  }
  return nearest;
}

function addTips() {
  const gap = 14;
  const tip = create("div", { className: "tip", hidden: true });
  document.body.append(tip);
  const show = (event) => {
    const source = tipSource(event);
    tip.hidden = !source;
    if (!source) return;
    tip.textContent = source.dataset.tip;
    const rightmost = document.documentElement.clientWidth - tip.offsetWidth - gap;
    const above = event.clientY - tip.offsetHeight - gap;
    tip.style.left = `${Math.max(gap, Math.min(event.clientX - tip.offsetWidth / 2, rightmost))}px`;
    tip.style.top = `${above > 0 ? above : event.clientY + gap}px`;
  };
  document.body.addEventListener("pointermove", show);
  document.body.addEventListener("click", show);
  document.addEventListener("scroll", () => (tip.hidden = true));
}

// A shorter table is read at a glance.
const leastRowsForFilter = 10;

for (const frame of document.querySelectorAll(".table")) {
  const table = frame.querySelector("table");
  const rows = table.tBodies[0].rows.length;
  addScrollHint(frame);
  if (rows > 1) addSorting(table);
  if (rows >= leastRowsForFilter) addFilter(frame, table);
}
document.querySelectorAll(".plot").forEach(addHighlight);
addTips();
