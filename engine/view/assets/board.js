// Draws the positions of one film. picture.c writes the same elements for a still.
const CELL = 100;
const MOST_PIXELS_PER_CELL = 96;
const HEAT_LEVELS = 8;
const [WALL, GOAL, OUTSIDE] = [1, 2, 3];
const PIECES = ["", "hero", "enemy", "box", "tile", "key", "door", "bonus"];
const DEGREES = [0, 0, 180, 270, 90];

// A look is packed by page.c.
const groundOf = (look) => look & 3;
const pieceOf = (look) => PIECES[(look >> 2) & 7];
const tintOf = (look) => (look >> 5) & 7;
const facingOf = (look) => (look >> 8) & 7;
const isDanger = (look) => (look >> 11) & 1;
const groundTintOf = (look) => look >> 12;

const byId = (id) => document.getElementById(id);

function shape(tag, attributes) {
  const element = document.createElementNS(byId("board").namespaceURI, tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  return element;
}

function refill(parent, children) {
  parent.replaceChildren();
  for (const child of children) parent.append(child);
}

class Board {
  constructor(film) {
    this.film = film;
    this.looks = new Uint16Array(film.rows * film.cols);
    this.labels = new Map();
    this.pieces = new Map();
    this.heroes = [];
    // Playing through once notes what each change replaced, so that it can be taken back.
    this.changes = film.frames.map(([, , , list]) => this.learn(list));
    this.step = film.frames.length - 1;

    const board = byId("board");
    board.setAttribute("viewBox", `0 0 ${film.cols * CELL} ${film.rows * CELL}`);
    board.style.maxWidth = `${film.cols * MOST_PIXELS_PER_CELL}px`;
    byId("pieces").replaceChildren();
    this.drawHeat();
  }

  learn(list) {
    const changes = [];
    let hero = this.heroes.at(-1);
    for (let i = 0; i < list.length; ) {
      const cell = list[i++];
      const after = [list[i++], typeof list[i] === "string" ? list[i++] : ""];
      changes.push({ cell, after, before: [this.looks[cell], this.labels.get(cell) ?? ""] });
      this.put(cell, after);
      if (pieceOf(after[0]) === "hero") hero = cell;
    }
    this.heroes.push(hero);
    return changes;
  }

  put(cell, [look, label]) {
    this.looks[cell] = look;
    this.labels.set(cell, label);
  }

  show(step) {
    while (this.step < step)
      for (const change of this.changes[++this.step]) this.put(change.cell, change.after);
    while (this.step > step)
      for (const change of this.changes[this.step--]) this.put(change.cell, change.before);
    this.drawGround();
    this.drawPieces();
    const centre = (cell) => this.corner(cell).map((edge) => edge + CELL / 2);
    const trail = this.heroes.slice(0, step + 1).filter((cell) => cell !== undefined);
    byId("trail").setAttribute("points", trail.map(centre).join(" "));
  }

  corner(cell) {
    return [(cell % this.film.cols) * CELL, Math.floor(cell / this.film.cols) * CELL];
  }

  // The outline of the cells that belong, with a rectangle for each run in a row.
  region(belongs) {
    let outline = "";
    for (let cell = 0; cell < this.looks.length; ) {
      const first = cell;
      const rowEnd = cell - (cell % this.film.cols) + this.film.cols;
      while (cell < rowEnd && belongs(this.looks[cell], cell)) cell++;
      const width = (cell - first) * CELL;
      if (width) outline += `M${this.corner(first)}h${width}v${CELL}h-${width}z`;
      else cell++;
    }
    return outline;
  }

  cellsWhere(belongs) {
    const cells = [];
    this.looks.forEach((look, cell) => belongs(look) && cells.push(cell));
    return cells;
  }

  drawGround() {
    const floor = this.region((look) => groundOf(look) !== OUTSIDE);
    const walls = this.region((look) => groundOf(look) === WALL);
    const outlines = { floor, lines: floor, walls, danger: this.region(isDanger) };
    for (const [id, outline] of Object.entries(outlines))
      if (byId(id).getAttribute("d") !== outline) byId(id).setAttribute("d", outline);
    const tints = new Set(Array.from(this.looks.filter(groundTintOf), groundTintOf));
    const terrain = (tint) =>
      shape("path", { class: `terrain tint${tint}`, d: this.region((look) => groundTintOf(look) === tint) });
    refill(byId("terrain"), [...tints].map(terrain));
    const goals = this.cellsWhere((look) => groundOf(look) === GOAL).map((cell) => this.corner(cell));
    refill(byId("goals"), goals.map(([x, y]) => shape("use", { class: "goal", href: "#goal", x, y })));
  }

  drawHeat() {
    const heat = this.film.heat ?? [];
    const hottest = heat.reduce((most, count) => Math.max(most, count), 1);
    const levelOf = (cell) => Math.ceil((HEAT_LEVELS * Math.log1p(heat[cell])) / Math.log1p(hottest));
    const layers = [];
    for (let level = 1; level <= HEAT_LEVELS; level++) {
      const d = this.region((_, cell) => Math.min(levelOf(cell), HEAT_LEVELS) === level);
      layers.push(shape("path", { d, "fill-opacity": (0.75 * level) / HEAT_LEVELS }));
    }
    refill(byId("heat"), layers);
  }

  // A piece that has left one cell glides to the nearest cell where one of its kind has appeared.
  drawPieces() {
    const kindAt = (cell) => pieceOf(this.looks[cell]) + " " + this.labels.get(cell);
    const left = new Map([...this.pieces].filter(([cell, piece]) => piece.kind !== kindAt(cell)));
    for (const cell of left.keys()) this.pieces.delete(cell);
    for (const cell of this.cellsWhere(pieceOf)) {
      if (!this.pieces.has(cell)) {
        const kind = kindAt(cell);
        const from = this.nearestInLine(cell, (other) => left.get(other)?.kind === kind);
        const element = left.get(from)?.element ?? byId("pieces").appendChild(shape("g", {}));
        left.delete(from);
        element.style.transform = `translate(${this.corner(cell).join("px,")}px)`;
        this.pieces.set(cell, { kind, element });
      }
      this.dress(this.pieces.get(cell), this.looks[cell], this.labels.get(cell));
    }
    for (const piece of left.values()) piece.element.remove();
  }

  nearestInLine(cell, fits) {
    const { rows, cols } = this.film;
    const [row, col] = [Math.floor(cell / cols), cell % cols];
    for (let distance = 1; distance < Math.max(rows, cols); distance++)
      for (const r of [row, row - distance, row + distance])
        for (const c of [col, col - distance, col + distance])
          if (r >= 0 && r < rows && c >= 0 && c < cols && fits(r * cols + c)) return r * cols + c;
    return undefined;
  }

  dress(piece, look, label) {
    if (piece.look === look) return;
    piece.look = look;
    const name = pieceOf(look);
    const parts = [shape("use", { href: `#${name}` })];
    const transform = `rotate(${DEGREES[facingOf(look)]} 50 50)`;
    if (facingOf(look)) parts.unshift(shape("use", { href: "#facing", transform }));
    if (label) {
      parts.push(shape("text", { class: `label long${label.length}`, x: 50, y: 50, dy: ".35em" }));
      parts.at(-1).textContent = label;
    } else if (name === "enemy") {
      parts.push(shape("use", { href: "#eyes" }));
    }
    piece.element.setAttribute("class", `piece ${name} tint${tintOf(look)}`);
    refill(piece.element, parts);
  }
}
