// Draws fields as a packet diagram, 32 bits to a line.

const LINE_BITS = 32;
// The table lists what a diagram leaves out.
const MOST_DRAWN = 600;

// Children that are strings become text nodes, so no name is ever read as markup.
function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children.filter((child) => child != null));
  return node;
}

// The number in a text such as "32"; NaN for bounds, and for what a script cannot count exactly.
function exact(text) {
  return /^\d{1,15}$/.test(text) ? Number(text) : NaN;
}

class Diagram {
  // `view` names anchors and makes links. `budget` is shared with the diagrams inside this one.
  constructor(view, className, budget = { left: MOST_DRAWN }) {
    Object.assign(this, { view, budget, line: null, node: element("div", { className }) });
  }

  static of(view, roots) {
    const diagram = new Diagram(view, "diagram");
    const bits = Array.from({ length: LINE_BITS }, (_, bit) => element("span", {}, String(bit)));
    diagram.node.append(element("div", { className: "line ruler" }, element("span"), ...bits));
    for (const root of roots) {
      diagram.caption(root.label, "scope");
      diagram.field(root, root !== roots[0]);
    }
    if (diagram.budget.left < 0) diagram.caption("The table has the fields after these.");
    return diagram.node;
  }

  caption(text, className = "") {
    this.node.append(element("div", { className: `caption ${className}` }, text));
    this.line = null;
  }

  field(row, isPadded = true) {
    if (--this.budget.left < 0) return;
    if (isPadded) this.padding(row);
    if (row.shape === "structure") {
      row.children.forEach((member) => this.field(member));
      return;
    }
    const isBlock = row.shape === "choice" || Number.isNaN(exact(row.size) + exact(row.bits));
    if (isBlock) this.block(row);
    else this.span(row, exact(row.bits), exact(row.size), (text) => this.cell(row, text));
    for (const inner of row.children) {
      if (row.shape === "choice" || inner.children.length) this.nested(row, inner);
    }
  }

  nested(row, inner) {
    if (this.budget.left <= 0) return;
    const diagram = new Diagram(this.view, "nested", this.budget);
    const condition = inner.notes.split("; ")[0];
    diagram.caption(row.shape === "array" ? `each of ${row.label}` : `${row.label}${inner.label} ${condition}`);
    diagram.field(inner, row.shape !== "array");
    this.node.append(diagram.node);
    this.line = null;
  }

  padding(row) {
    const size = exact(row.padding);
    const start = exact(row.bits) - size;
    const cell = (text) => element("span", { className: "cell padding", title: `${row.padding} bits of padding` }, text);
    if (size === 0) return;
    if (start >= 0) {
      this.span(row, start, size, (text) => cell(text ?? (size < 4 ? "\u00a0" : "padding")));
    } else {
      const whole = cell(`${row.padding} bits of padding`);
      whole.classList.add("varies");
      this.line = null;
      this.node.append(element("div", { className: "line" }, placed(whole, 0, LINE_BITS)));
    }
  }

  // A field that takes the rest of its line, whatever its size.
  block(row) {
    const start = exact(row.bits) || 0;
    const cell = this.cell(row);
    cell.classList.add("varies");
    cell.lastChild.append(`, ${row.size} bits`, row.source ? `, ${row.source.words} ${this.view.sourcePath(row)}` : "");
    if (Number.isNaN(exact(row.bits))) this.line = null;
    this.lineAt(row, start).append(placed(cell, start % LINE_BITS, LINE_BITS - (start % LINE_BITS)));
    this.line = null;
  }

  // A stretch of known length, with one line in place of the middle of a long one.
  span(row, start, size, cell) {
    for (let at = start, end = start + size; at < end; ) {
      const width = Math.min(LINE_BITS - (at % LINE_BITS), end - at);
      const skipped = at > start && end - at > 2 * LINE_BITS ? Math.floor((end - at - 1) / LINE_BITS) * LINE_BITS : 0;
      const text = skipped ? `⋮ ${skipped} more bits` : undefined;
      // Under a whole line of itself a field goes on, with no border and no second label.
      const goesOn = at - start >= LINE_BITS;
      const piece = cell(text ?? (goesOn ? "\u00a0" : undefined));
      piece.classList.toggle("continued", goesOn);
      this.lineAt(row, at).append(placed(piece, at % LINE_BITS, width));
      at += skipped || width;
    }
  }

  lineAt(row, bit) {
    const first = bit - (bit % LINE_BITS);
    const label = this.view.offset(row.anchor, Number.isNaN(exact(row.bits)) ? row.bits : String(first));
    if (this.line?.label !== label) {
      const node = element("div", { className: "line" }, element("span", { className: "offset" }, label));
      this.line = { label, node };
      this.node.append(node);
    }
    return this.line.node;
  }

  // The cell of a dependent field leads to its length or selector, and any other to its own row.
  cell(row, text) {
    const href = this.view.link(row.source?.key ?? row.key);
    const title = `${pathOf(row)}: ${row.type}, ${row.size} bits at ${this.view.offset(row.anchor, row.bits)}`;
    const content = text ? [text] : [row.label, element("small", {}, row.type)];
    const cell = element("a", { className: `cell ${row.shape}`, href, title }, ...content);
    cell.dataset.key = row.key;
    return cell;
  }
}

function legend() {
  const meanings = { role: "has a role", number: "number", text: "text or bytes", array: "array or choice", varies: "size varies" };
  const samples = Object.entries(meanings).map(([className, text]) => element("span", { className }, text));
  return element("p", { className: "legend" }, ...samples);
}

function placed(cell, column, width) {
  cell.style.gridColumn = `${column + 2} / span ${width}`;
  return cell;
}

