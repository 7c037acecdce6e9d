// Lists and searches the events, and shows the one that the address names:
// `#STREAM/EVENT/FIELD`, where the event `packet` is the packet header and context.

const FIRST_RECORD_SCOPE = 2;
const PAGE_ROWS = 300;

const byId = (id) => document.getElementById(id);
const trace = readData(byId("data").textContent);

function readData(text) {
  const trace = { streams: new Map(), events: [] };
  let stream;
  for (const line of text.trim().split("\n")) {
    const [kind, item] = JSON.parse(line);
    if (kind === "trace") Object.assign(trace, item);
    if (kind === "stream") trace.streams.set(item.id, (stream = { ...item, events: new Map() }));
    if (kind === "event") {
      trace.events.push(Object.assign(item, { stream }));
      stream.events.set(item.id, item);
    }
  }
  return trace;
}

function readRow([depth, label, shape, type, anchor, [bits, size, alignment, padding], order, notes, source]) {
  const dependence = source && { words: source[0], key: source[1] };
  return { depth, label, shape, type, anchor, bits, size, alignment, padding, order, notes, source: dependence };
}

// The rows of a scope, each with its parent and its children.
function readScope(scope) {
  const open = [];
  return scope.rows.map(readRow).map((row, index) => {
    Object.assign(row, { key: `${scope.number}.${index}`, parent: open[row.depth - 1], children: [] });
    row.parent?.children.push(row);
    return (open[row.depth] = row);
  });
}

function pathOf(row) {
  if (!row.parent) return row.label;
  return pathOf(row.parent) + (row.parent.shape === "structure" ? "." : "") + row.label;
}

const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : noun.endsWith("s") ? "es" : "s"}`;
const letters = (n) => (n < 26 ? "" : letters(Math.floor(n / 26) - 1)) + String.fromCharCode(65 + (n % 26));
const tableRow = (tag, cells) => element("tr", {}, ...cells.map((cell) => element(tag, {}, cell)));

// Fills `parent` a page at a time. Returns a button for the next page, and a way to reach any item.
function paged(parent, items, draw) {
  let drawn = 0;
  const reach = (count) => {
    for (; drawn < Math.min(count, items.length); drawn++) parent.append(draw(items[drawn]));
    button.textContent = `Show more of the other ${items.length - drawn}`;
    button.hidden = drawn === items.length;
  };
  const button = element("button", { onclick: () => reach(2 * drawn) });
  reach(PAGE_ROWS);
  return { button, reach };
}

// The layout of an event record, or of the packets of a stream if there is no event.
class LayoutView {
  constructor(stream, event) {
    const scopes = [...trace.header, ...stream.scopes, ...(event?.scopes ?? [])];
    const read = scopes.map((scope) => ({ ...scope, rows: readScope(scope) }));
    const own = read.filter((scope) => scope.number >= FIRST_RECORD_SCOPE === Boolean(event));
    Object.assign(this, { stream, event, rows: own.flatMap((scope) => scope.rows) });
    this.omitted = own.reduce((sum, scope) => sum + scope.omitted, 0);
    this.byKey = new Map(read.flatMap((scope) => scope.rows).map((row) => [row.key, row]));
    const anchors = new Set(this.rows.map((row) => row.anchor).filter(Boolean));
    this.anchors = new Map([...anchors].map((key, number) => [key, letters(number)]));
  }

  offset(anchor, bits) {
    return anchor ? this.anchors.get(anchor) + (bits === "0" ? "" : `+${bits}`) : bits;
  }

  link(key) {
    const isInPacket = parseInt(key) < FIRST_RECORD_SCOPE;
    return `#${this.stream.id}/${isInPacket ? "packet" : this.event.id}/${key}`;
  }

  sourcePath(row) {
    return row.source.key ? pathOf(this.byKey.get(row.source.key)) : "an unlisted field";
  }

  draw() {
    const { stream, event, rows } = this;
    const packet = element("a", { href: `#${stream.id}/packet` }, `stream ${stream.id}`);
    const heads = ["Offset", "Size", "Align", "Pad", "Field", "Type", "Order", "Notes"];
    const table = element("table", { className: "fields" }, tableRow("th", heads));
    this.pages = paged(table, rows, (row) => this.tableRow(row));
    return [
      element("h1", {}, event ? event.name : `Packets of stream ${stream.id}`),
      event ? element("p", {}, `ID ${event.id} in `, packet, `: ${event.size}`) : element("p", {}, stream.size),
      Diagram.of(this, rows.filter((row) => !row.parent)),
      table,
      this.pages.button,
      element("p", {}, this.omitted ? `Too many to list: ${counted(this.omitted, "more field")}.` : ""),
      element("p", {}, this.anchors.size ? "A letter stands for an offset that depends on the data." : ""),
    ];
  }

  tableRow(row) {
    const notes = element("span", {}, row.notes);
    if (row.source) {
      const path = this.sourcePath(row);
      const link = row.source.key ? element("a", { href: this.link(row.source.key) }, path) : path;
      notes.append(row.notes ? "; " : "", `${row.source.words} `, link);
    }
    const numbers = [this.offset(row.anchor, row.bits), row.size, row.alignment, row.padding];
    const node = tableRow("td", [...numbers, "   ".repeat(row.depth) + row.label, row.type, row.order, notes]);
    node.className = row.parent ? "" : "root";
    node.dataset.key = row.key;
    return node;
  }

  mark(key) {
    this.pages.reach(this.rows.findIndex((row) => row.key === key) + 1);
    for (const node of byId("view").querySelectorAll("[data-key]")) {
      node.classList.toggle("marked", node.dataset.key === key);
    }
    byId("view").querySelector("tr.marked")?.scrollIntoView({ block: "nearest" });
  }
}

function overview() {
  const facts = element("table");
  const factPages = paged(facts, trace.facts, (fact) => tableRow("td", fact));
  const streams = element("table", {}, tableRow("th", ["Stream", "Events", "Clock", "Packet header and context"]));
  const streamPages = paged(streams, [...trace.streams.values()], ({ id, name, events, clock, size }) => {
    const link = element("a", { href: `#${id}/packet` }, name === null ? id : `${id} (${name})`);
    return tableRow("td", [link, String(events.size), clock ?? "none", size]);
  });
  return [element("h1", {}, trace.file), facts, factPages.button, streams, streamPages.button];
}

let shown = {};

function route() {
  const [streamId, eventId, key] = location.hash.slice(1).split("/");
  const address = `#${streamId}/${eventId}`;
  if (shown.address !== address) {
    const stream = trace.streams.get(streamId);
    const view = stream && new LayoutView(stream, stream.events.get(eventId));
    shown = { address, view };
    byId("view").replaceChildren(...(view ? view.draw() : overview()));
    byId("view").scrollTop = 0;
    document.title = view?.event ? `${view.event.name} · ${trace.file}` : trace.file;
    byId("events").querySelectorAll("a").forEach(markCurrent);
  }
  shown.view?.mark(key);
}

function markCurrent(link) {
  link.ariaCurrent = link.getAttribute("href") === shown.address ? "page" : null;
  return link;
}

function eventLink({ stream, id, name, bits }) {
  const number = element("small", {}, trace.streams.size > 1 ? `${stream.id}/${id}` : id);
  const parts = [number, element("span", { className: "name" }, name), element("small", {}, bits)];
  return markCurrent(element("a", { href: `#${stream.id}/${id}`, title: `${name}: ${bits} bits` }, ...parts));
}

// Every word must be the ID, or part of the name of the event or of one of its own fields.
function search() {
  const words = byId("search").value.toLowerCase().split(/\s+/).filter(Boolean);
  const has = (event, text) => words.every((word) => word === event.id || text.includes(word));
  const fieldNames = (event) => event.scopes.flatMap((scope) => scope.rows.slice(1).map((row) => row[1]));
  const [byName, byField] = [[], []];
  for (const event of trace.events) {
    if (has(event, event.name.toLowerCase())) byName.push(event);
    else if (has(event, (event.text ??= [event.name, ...fieldNames(event)].join(" ").toLowerCase()))) byField.push(event);
  }
  const found = byName.concat(byField);
  const total = counted(trace.events.length, "event class");
  byId("count").textContent = words.length ? `${found.length} of ${total}` : total;
  const list = element("div");
  byId("events").replaceChildren(list, paged(list, found, eventLink).button);
}

byId("home").textContent = trace.file;
byId("search").addEventListener("input", search);
byId("search").addEventListener("keydown", (press) => {
  if (press.key === "Enter") byId("events").querySelector("a")?.click();
});
addEventListener("hashchange", route);
search();
if (trace.has_chosen_events && !location.hash) location.replace(byId("events").querySelector("a").hash);
route();
