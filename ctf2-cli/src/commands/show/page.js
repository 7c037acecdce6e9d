// Lists and searches the events, and shows the one that the address names:
// `#STREAM/EVENT/FIELD`, where the event `packet` is the packet header and context, and `record`
// is the start that all records of the stream share.

const FIRST_RECORD_SCOPE = 2;
const PAGE_ROWS = 300;
// The first view draws so many streams. Its table leads to the others.
const MOST_PREVIEWS = 4;
// It lists so many events, and so many fields of each. The sidebar leads to all.
const MOST_SUMMARIES = 50;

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
const numberOf = ({ stream, id }) => (trace.streams.size > 1 ? `${stream.id}/${id}` : id);
const letters = (n) => (n < 26 ? "" : letters(Math.floor(n / 26) - 1)) + String.fromCharCode(65 + (n % 26));
const tableRow = (tag, cells) => element("tr", {}, ...cells.map((cell) => element(tag, {}, cell)));
const scrolling = (wide) => element("div", { className: "scrolling" }, wide);
// A long name may wrap after each of its words.
const breakable = (name) => name.split(/(?<=[_:./])(?![_:./])/).flatMap((word) => [word, element("wbr")]);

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

// The layout of an event record. With no event, that of the packets of a stream, or with
// `isRecord` that of the start of each of its records.
class LayoutView {
  constructor(stream, event, isRecord = Boolean(event)) {
    const scopes = [...trace.header, ...stream.scopes, ...(event?.scopes ?? [])];
    const read = scopes.map((scope) => ({ ...scope, rows: readScope(scope) }));
    const own = read.filter((scope) => scope.number >= FIRST_RECORD_SCOPE === isRecord);
    Object.assign(this, { stream, event, isRecord, rows: own.flatMap((scope) => scope.rows) });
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
    return `#${this.stream.id}/${isInPacket ? "packet" : (this.event?.id ?? "record")}/${key}`;
  }

  sourcePath(row) {
    return row.source.key ? pathOf(this.byKey.get(row.source.key)) : "an unlisted field";
  }

  diagram() {
    const absent = this.isRecord ? "The records have no fields here." : "Packets have no header and no context: the data starts with a record.";
    return this.rows.length ? scrolling(Diagram.of(this, this.rows.filter((row) => !row.parent))) : element("p", {}, absent);
  }

  heading() {
    const { stream, event } = this;
    const packet = element("a", { href: `#${stream.id}/packet` }, `stream ${stream.id}`);
    if (event) return [element("h1", {}, ...breakable(event.name)), element("p", {}, `ID ${event.id} in `, packet, `: ${event.size}`)];
    if (this.isRecord) return [element("h1", {}, "The start of each record"), element("p", {}, "In ", packet)];
    return [element("h1", {}, `Packets of stream ${stream.id}`), element("p", {}, stream.size)];
  }

  draw() {
    const heads = ["Offset", "Size", "Align", "Pad", "Field", "Type", "Order", "Notes"];
    const table = element("table", { className: "fields", hidden: !this.rows.length }, tableRow("th", heads));
    this.pages = paged(table, this.rows, (row) => this.tableRow(row));
    return [
      ...this.heading(),
      this.diagram(),
      scrolling(table),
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

function section(title, ...content) {
  return element("section", {}, element("h2", {}, title), ...content);
}

function pagedTable(heads, items, cells) {
  const table = element("table", {}, heads && tableRow("th", heads));
  return [scrolling(table), paged(table, items, (item) => tableRow("td", cells(item))).button];
}

function entries(title, pairs) {
  const node = section(title, ...pagedTable(null, pairs, (pair) => pair));
  node.className = "entries";
  return pairs.length ? node : null;
}

// The diagram of what a stream's packets or records start with, under a link to its table.
function preview(title, stream, isRecord) {
  const view = new LayoutView(stream, null, isRecord);
  const link = element("a", { href: `#${stream.id}/${isRecord ? "record" : "packet"}` }, title);
  if (!view.rows.length) return isRecord ? null : section(title, view.diagram());
  return section(link, isRecord ? null : element("p", {}, stream.size), view.diagram());
}

// The first events, each with the members of its own scopes in one line.
function summaries() {
  const events = trace.events.slice(0, MOST_SUMMARIES);
  const listing = pagedTable(["ID", "Event", "Bits", "Fields"], events, (event) => {
    const members = event.scopes.flatMap((scope) => scope.rows.map(readRow)).filter((row) => row.depth === 1);
    const fields = members.slice(0, MOST_SUMMARIES).flatMap((row) => [row.label, " ", element("small", {}, row.type), " "]);
    const link = element("a", { href: `#${event.stream.id}/${event.id}` }, ...breakable(event.name));
    return [numberOf(event), link, event.bits, element("span", {}, ...fields, members.length > MOST_SUMMARIES ? "…" : null)];
  });
  const node = section(events.length < trace.events.length ? `The first ${events.length} events` : "Events", ...listing);
  node.className = "summaries";
  return node;
}

function overview() {
  const streams = [...trace.streams.values()];
  const heads = ["Stream", "Events", "Clock"];
  const listing = pagedTable(heads, streams, ({ id, name, events, clock }) => {
    const link = element("a", { href: `#${id}/packet` }, name === null ? id : `${id} (${name})`);
    return [link, String(events.size), clock ?? "none"];
  });
  const previews = streams.slice(0, MOST_PREVIEWS).flatMap((stream) => [
    preview(`A packet of stream ${stream.id}`, stream, false),
    preview(`The start of each record of stream ${stream.id}`, stream, true),
  ]);
  const facts = [entries("Trace", trace.facts), entries("Environment", trace.environment), section("Streams", ...listing)];
  const columns = [facts, [...previews, legend()]].map((sections) => element("div", {}, ...sections));
  return [element("h1", {}, ...breakable(trace.file)), element("div", { className: "columns" }, ...columns), summaries()];
}

let shown = {};
let listed;

function route() {
  const [streamId, eventId, key] = location.hash.slice(1).split("/");
  const address = `#${streamId}/${eventId}`;
  if (shown.address !== address) {
    const stream = trace.streams.get(streamId);
    const event = stream?.events.get(eventId);
    const view = stream && new LayoutView(stream, event, Boolean(event) || eventId === "record");
    shown = { address, view };
    byId("view").replaceChildren(...(view ? view.draw() : overview()));
    byId("view").scrollTop = 0;
    document.title = view?.event ? `${view.event.name} · ${trace.file}` : trace.file;
    byId("events").querySelectorAll("a").forEach(markCurrent);
    showCurrent(event);
  }
  shown.view?.mark(key);
}

// An address can name an event that is far down the list.
function showCurrent(event) {
  listed.reach(listed.events.indexOf(event) + 1);
  byId("events").querySelector("[aria-current]")?.scrollIntoView({ block: "nearest" });
}

function markCurrent(link) {
  link.ariaCurrent = link.getAttribute("href") === shown.address ? "page" : null;
  return link;
}

function eventLink(event) {
  const { stream, id, name, bits } = event;
  const parts = [element("small", {}, numberOf(event)), element("span", { className: "name" }, ...breakable(name)), element("small", {}, bits)];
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
  listed = { events: found, ...paged(list, found, eventLink) };
  byId("events").replaceChildren(list, listed.button);
  byId("events").scrollTop = 0;
}

byId("home").append(...breakable(trace.file));
byId("events").addEventListener("scroll", ({ target }) => {
  if (target.scrollTop + 2 * target.clientHeight > target.scrollHeight) listed.button.click();
});
byId("search").addEventListener("input", search);
byId("search").addEventListener("keydown", (press) => {
  if (press.key === "Enter") byId("events").querySelector("a")?.click();
});
addEventListener("hashchange", route);
search();
if (trace.has_chosen_events && !location.hash) location.replace(byId("events").querySelector("a").hash);
route();
