// The table of sessions and speakers. Users' text only ever goes in as text nodes.
"use strict";

const byId = (id) => document.getElementById(id);
const worstRows = JSON.parse(byId("worst_rows").textContent);
const collator = new Intl.Collator("en", { numeric: true });
const PAGE = 15;
let order, descending, limit;

function element(tag, text = "", className = "") {
  return Object.assign(document.createElement(tag), { textContent: text, className });
}

function columns(view, rows) {
  const metrics = new Set(rows.map((row) => row.metric));
  const amount = (key) => (row) =>
    row[key].toLocaleString("en", { maximumFractionDigits: 2 }) + row.unit;
  const speakers = [{ key: "ref", title: "speaker" }, { key: "hyp", title: "label" }];
  return [
    { key: "session" },
    ...(view === "speakers" ? speakers : []),
    { key: "system" },
    {
      key: "rate",
      title: metrics.size === 1 ? [...metrics][0] : "rate",
      figure: (row) => (metrics.size === 1 ? row.percent : `${row.metric} ${row.percent}`),
    },
    { key: "errors", figure: amount("errors") },
    { key: "total", title: "out of", figure: amount("total") },
    { key: "corpus" },
    { key: "note" },
  ];
}

function compare(a, b) {
  const [x, y] = [a[order], b[order]];
  if (x === null || y === null) return (x === null) - (y === null);
  return (typeof x === "string" ? collator.compare(x, y) : x - y) * (descending ? -1 : 1);
}

function heading(column) {
  const cell = element("th", "", column.figure ? "number" : "");
  const button = cell.appendChild(element("button", column.title ?? column.key));
  if (column.key === order) cell.ariaSort = descending ? "descending" : "ascending";
  button.onclick = () => {
    descending = column.key === order ? !descending : Boolean(column.figure);
    order = column.key;
    draw();
    document.querySelector("#rows [aria-sort] button").focus();
  };
  return cell;
}

// A button that reveals the row's command beneath it, selected and copied.
function opener(line, row) {
  const button = element("button", "show");
  button.ariaExpanded = "false";
  button.onclick = () => {
    const open = button.ariaExpanded === "false";
    button.ariaExpanded = String(open);
    if (!open) return line.nextSibling.remove();
    const below = element("tr", "", "command");
    const cell = Object.assign(below.insertCell(), { colSpan: line.cells.length });
    const code = cell.appendChild(element("code", `${row.show} ${row.options}`));
    line.after(below);
    getSelection().selectAllChildren(code);
    navigator.clipboard?.writeText(code.textContent).then(
      () => cell.append(element("small", "Copied")),
      () => cell.append(element("small", "Selected: copy it")),
    );
  };
  return button;
}

function draw() {
  const view = byId("view").value;
  const { rows: all, total } = worstRows[view];
  const words = byId("search").value.toLowerCase().split(/\s+/);
  const rows = all.filter(
    (row) =>
      ["corpus", "system"].every((key) => ["", row[key]].includes(byId(key).value)) &&
      words.every((word) => row.text.includes(word)),
  );
  const shown = columns(view, all);
  const head = element("tr");
  head.append(element("th"), ...shown.map(heading));
  const lines = rows.sort(compare).slice(0, limit).map((row) => {
    const line = element("tr");
    line.insertCell().append(row.show ? opener(line, row) : "");
    for (const { key, title, figure } of shown) {
      const cell = element("td", figure ? figure(row) : row[key], figure ? "number" : "name");
      // On a phone a row wraps, so each cell carries its heading.
      if (key !== "note") cell.dataset.title = title ?? key;
      line.append(cell);
    }
    return line;
  });
  byId("rows").tHead.replaceChildren(head);
  byId("rows").tBodies[0].replaceChildren(...lines);
  byId("more").hidden = rows.length <= limit;
  const cut = total > all.length ? ` The page holds each system's worst, of ${total} in all.` : "";
  byId("shown").textContent = `${lines.length} of ${rows.length} ${view}.${cut}`;
}

function restart() {
  [order, descending, limit] = [worstRows[byId("view").value].order, true, PAGE];
  draw();
}

for (const row of [...worstRows.sessions.rows, ...worstRows.speakers.rows]) {
  Object.assign(row, worstRows.scores[row.score]);
  const texts = [row.corpus, row.system, row.session, row.ref, row.hyp, row.note];
  row.text = texts.join(" ").toLowerCase();
}
for (const key of ["corpus", "system"]) {
  const names = new Set(worstRows.scores.map((score) => score[key]));
  byId(key).append(...[...names].map((name) => new Option(name, name)));
}
for (const id of ["corpus", "system", "search"]) byId(id).oninput = draw;
byId("view").oninput = restart;
byId("more").onclick = () => {
  limit *= 4;
  draw();
};
restart();
// After Back, the browser puts the reader's choices into the controls and fires no event.
addEventListener("pageshow", ({ persisted }) => persisted || setTimeout(restart));

// Pointing at a system in a trend's table brings its line forward.
for (const row of document.querySelectorAll("tr[data-line]")) {
  const line = row.closest(".trend").querySelector(`g[data-line="${row.dataset.line}"]`);
  row.onpointerenter = () => line?.classList.add("chosen");
  row.onpointerleave = () => line?.classList.remove("chosen");
}
