"use strict";

// Okabe and Ito's colours, and a ramp from orange to blue, stay apart under colour blindness.
const GROUP_COLOURS = ["#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#6a3d9a", "#8c7a1e"];
const NO_COLOUR = "#c9ced4";
const PLACEMENT_BANDS = [
  { from: -Infinity, colour: "#b34700", wording: "below 0.3" },
  { from: 0.3, colour: "#f0a04b", wording: "0.3 to 0.5" },
  { from: 0.5, colour: "#a9cfe8", wording: "0.5 to 0.7" },
  { from: 0.7, colour: "#4f9acb", wording: "0.7 to 0.85" },
  { from: 0.85, colour: "#0b4a85", wording: "0.85 or more" },
];
const MARKS = [["linked", "linked"], ["shared", "shares neighbours"], ["higher", "higher order"], ["unrelated", "unrelated"]];
const DIRECTIONS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const BORDER = 3; // percent of the frame that stays free of dots
const REACH = 24; // pixels within which a pointer picks a dot
const DRAG = 6; // pixels that a pointer moves before a click becomes a drag
const MOST_ZOOM = 32;
const MOST_FOUND = 8;
const MOST_LABELS = 30;
const LETTER = 12; // pixels of a label's font

const counted = (number, noun) => `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;
const folded = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();

// Children are nodes or strings, so a user's name never becomes markup.
function made(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

function shape(tag, attributes, ...children) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children);
  return node;
}

// The node with the least finite cost, if there is one.
function cheapest(nodes, cost) {
  let [best, least] = [undefined, Infinity];
  for (const node of nodes) {
    const own = cost(node);
    if (own < least) [best, least] = [node, own];
  }
  return best;
}

// The dots, and which part of them is in view. Places are percentages, so dots and labels keep their size.
class Plane {
  constructor(root, data) {
    [this.frame, this.world] = [root.querySelector(".plane"), root.querySelector(".world")];
    [this.x, this.y] = [data.x, data.y].map((axis) => axis.map((at) => BORDER + at * (1 - BORDER / 50)));
    this.names = data.names;
    this.nodes = [...data.x.keys()];
    this.dots = this.nodes.map((node) => shape("circle", this.at(node, "cx", "cy")));
    this.frame.style.setProperty("--radius", `${Math.min(6, Math.max(2, 110 / Math.sqrt(this.nodes.length)))}px`);
    root.querySelector(".dots").append(...this.dots.toReversed());
    Object.assign(this, { scale: 1, left: 0, top: 0, stressed: [] });
    new ResizeObserver(() => this.drawLabels()).observe(this.frame);
  }

  at(node, x, y) {
    return { [x]: `${this.x[node]}%`, [y]: `${this.y[node]}%` };
  }

  // A node's place in the frame, in percent.
  seen(node) {
    return [this.left + this.scale * this.x[node], this.top + this.scale * this.y[node]];
  }

  isInView(node) {
    return this.seen(node).every((at) => at >= 0 && at <= 100);
  }

  pointed(event) {
    const box = this.frame.getBoundingClientRect();
    return [(100 * (event.clientX - box.left)) / box.width, (100 * (event.clientY - box.top)) / box.height];
  }

  nodeUnder(event) {
    const [[x, y], reach] = [this.pointed(event), (100 * REACH) / this.frame.clientWidth];
    return cheapest(this.nodes, (node) => {
      const [ownX, ownY] = this.seen(node);
      const gap = Math.hypot(ownX - x, ownY - y);
      return gap <= reach ? gap : Infinity;
    });
  }

  nodeTowards(from, [stepX, stepY]) {
    return cheapest(this.nodes, (node) => {
      const [x, y] = [this.x[node] - this.x[from], this.y[node] - this.y[from]];
      const [along, across] = [x * stepX + y * stepY, Math.abs(x * stepY - y * stepX)];
      return along > 0 ? along + 2 * across : Infinity;
    });
  }

  view(left, top, scale = this.scale) {
    [this.left, this.top] = [left, top].map((edge) => Math.min(0, Math.max(100 - 100 * scale, edge)));
    this.scale = scale;
    const box = { x: this.left, y: this.top, width: 100 * scale, height: 100 * scale };
    for (const [name, value] of Object.entries(box)) this.world.setAttribute(name, `${value}%`);
    this.frame.classList.toggle("zoomed", scale > 1);
    this.drawLabels();
  }

  centre(node, factor = 1) {
    const scale = Math.min(MOST_ZOOM, Math.max(1, this.scale * factor));
    const [x, y] = this.isInView(node) || factor === 1
      ? [this.x[node], this.y[node]]
      : [(50 - this.left) / this.scale, (50 - this.top) / this.scale];
    this.view(50 - scale * x, 50 - scale * y, scale);
  }

  // A ring on the chosen node, and a line to each of its nearest on either side.
  mark(chosen, bySide) {
    const lines = Object.entries(bySide).flatMap(([side, nodes]) => nodes.map((node) =>
      shape("line", { class: side, ...this.at(chosen, "x1", "y1"), ...this.at(node, "x2", "y2") })));
    this.world.querySelector(".marks").replaceChildren(...lines, shape("circle", this.at(chosen, "cx", "cy")));
    this.stressed = [chosen, ...Object.values(bySide).flat()];
    if (this.isInView(chosen)) this.drawLabels();
    else this.centre(chosen);
  }

  // Names that do not overlap: those of the chosen node and its nearest, then of the best connected.
  drawLabels() {
    const [pixels, boxes, labels] = [(this.frame.clientWidth || 500) / 100, [], []];
    for (const node of new Set([...this.stressed, ...this.nodes])) {
      if (labels.length >= Math.min(MOST_LABELS, 5 * pixels)) break;
      if (!this.isInView(node)) continue;
      const letters = [...this.names[node]];
      const name = letters.length > 24 ? `${letters.slice(0, 23).join("")}…` : this.names[node];
      const [[x, y], half] = [this.seen(node).map((at) => at * pixels), 3.8 * name.length + 4];
      const middle = Math.min(100 * pixels - half, Math.max(half, x));
      const gap = this.stressed.includes(node) ? 15 : 30;
      const hits = (box) => Math.abs(box.middle - middle) < box.half + half && Math.abs(box.y - y) < gap;
      if (boxes.some(hits)) continue;
      boxes.push({ middle, half, y });
      const kind = node === this.stressed[0] ? "own" : "";
      const [dx, dy] = [middle - x, y < 24 ? 18 : -10].map((shift) => `${shift / LETTER}em`);
      labels.push(shape("text", { class: kind, dx, dy, ...this.at(node, "x", "y") }, name));
    }
    // A print resizes the frame without running a script, so the labels scale with it.
    this.frame.style.setProperty("--letter", `${LETTER / pixels}cqw`);
    this.world.querySelector(".labels").replaceChildren(...labels);
  }
}

function setUpColours(root, data, plane) {
  const byPlacement = data.embeddings.map((embedding) => ({
    title: `how well ${embedding.name} places each ${data.noun}`,
    keys: PLACEMENT_BANDS,
    other: "not measured",
    of: embedding.placement.map((value) => PLACEMENT_BANDS.findLastIndex((band) => value !== null && band.from <= value)),
    note: `The colour is each ${data.noun}'s placement: 1 if ${embedding.name} always puts its stronger ties ` +
      "nearer than its weaker ones, and 0 by chance.",
  }));
  const byGroup = {
    title: "group",
    keys: data.groups.map((wording, place) => ({ wording, colour: GROUP_COLOURS[place] })),
    other: "another group, or none",
    of: data.colour,
    note: data.group.some((group) => group.includes("|"))
      ? `Each ${data.noun} in several groups has the colour of the smallest one listed.`
      : "",
  };
  const colourings = data.groups.length ? [byGroup, ...byPlacement] : byPlacement;
  const choice = root.querySelector(".colouring");

  function paint() {
    const { keys, other, of, note } = colourings[choice.selectedIndex];
    plane.dots.forEach((dot, node) => dot.setAttribute("fill", keys[of[node]]?.colour ?? NO_COLOUR));
    const shown = of.includes(-1) ? [...keys, { wording: other, colour: NO_COLOUR }] : keys;
    root.querySelector(".key").replaceChildren(...shown.map(({ wording, colour }) =>
      made("li", { style: `--colour: ${colour}` }, wording)));
    root.querySelector(".colours").textContent = note;
  }

  choice.append(...colourings.map(({ title }) => made("option", {}, title)));
  choice.addEventListener("change", paint);
  paint();
}

function setUpSearch(root, data, choose) {
  const [field, found] = [root.querySelector("[type=search]"), root.querySelector(".found")];
  const keys = data.ids.map((id, node) => [data.names[node], id].map(folded));

  // The matches come best connected first: whole names or ids, then beginnings, any part, and the words in any order.
  function matches() {
    const wanted = folded(field.value.trim());
    const words = wanted.match(/[\p{L}\p{N}]+/gu) ?? [wanted];
    const tests = [
      (key) => key === wanted,
      (key) => key.startsWith(wanted),
      (key) => key.includes(wanted),
      (key) => words.every((word) => key.includes(word)),
    ];
    const nodes = tests.flatMap((test) => [...keys.keys()].filter((node) => keys[node].some(test)));
    return wanted ? [...new Set(nodes)].slice(0, MOST_FOUND) : [];
  }

  field.addEventListener("input", () => {
    const buttons = matches().map((node) =>
      made("button", { type: "button", onclick: () => choose(node) }, data.names[node]));
    const none = field.value.trim() ? [`None of the ${counted(data.x.length, data.noun)} on the map has that name or id.`] : [];
    found.replaceChildren(...(buttons.length ? buttons : none));
  });
  field.addEventListener("keydown", (event) => event.key === "Enter" && choose(matches()[0]));
}

function setUpPointers(plane, choose) {
  const { frame } = plane;
  const title = frame.insertBefore(shape("title", {}), frame.firstChild);
  let press = null;
  frame.addEventListener("pointerdown", (event) => {
    press = { event, at: plane.pointed(event), left: plane.left, top: plane.top, isDrag: false };
    frame.setPointerCapture(event.pointerId);
  });
  frame.addEventListener("pointermove", (event) => {
    if (press?.event.pointerId !== event.pointerId || !event.buttons) {
      title.textContent = plane.names[plane.nodeUnder(event)] ?? "";
      return;
    }
    const [x, y] = plane.pointed(event);
    press.isDrag ||= Math.hypot(event.clientX - press.event.clientX, event.clientY - press.event.clientY) > DRAG;
    if (press.isDrag) plane.view(press.left + x - press.at[0], press.top + y - press.at[1]);
  });
  frame.addEventListener("pointerup", (event) => {
    if (press?.isDrag === false) choose(plane.nodeUnder(event));
    press = null;
  });
}

function setUpMap(root, number) {
  const data = JSON.parse(root.querySelector("script").textContent);
  const { embeddings, names, noun } = data;
  const plane = new Plane(root, data);
  const sides = [...root.querySelectorAll(".side")];
  const isOnMap = (node) => node < plane.nodes.length;
  let chosen = recalled(`map ${number}`) ?? 0;

  function listNearest(side) {
    const embedding = embeddings[side.querySelector("select").selectedIndex];
    const [nearest, marks, placement] = ["nearest", "marks", "placement"].map((key) => embedding[key][chosen]);
    side.querySelector("ol").replaceChildren(...nearest.map((node, place) => {
      const [className, wording] = MARKS[marks[place]];
      const name = isOnMap(node)
        ? made("button", { type: "button", className: "who", onclick: () => follow(node) }, names[node])
        : made("span", { className: "who" }, names[node]);
      return made("li", {}, name, made("span", { className: `mark ${className}` }, wording));
    }));
    side.querySelector(".distance").textContent = embedding.distance;
    const placed = placement === null ? "" : `Placement: ${placement.toFixed(2)}.`;
    side.querySelector(".note").textContent = nearest.length ? placed : `${embedding.name} has no vector for this ${noun}.`;
    return nearest.filter(isOnMap);
  }

  function choose(node = chosen) {
    chosen = node;
    remember(`map ${number}`, node);
    const facts = [data.ids[node] && `id ${data.ids[node]}`, data.group[node].replaceAll("|", ", "), counted(data.degree[node], "link")];
    root.querySelector(".chosen-node strong").textContent = names[node];
    root.querySelector(".chosen-node span").textContent = facts.filter(Boolean).join(" · ");
    const [left, right] = sides.map((side) => (side.hidden ? [] : listNearest(side)));
    plane.mark(node, { right, left });
  }

  // The button that had the focus is replaced, so the map takes it.
  function follow(node) {
    choose(node);
    plane.frame.focus({ preventScroll: true });
  }

  const rival = embeddings.findIndex((embedding) => embedding.model !== embeddings[0].model);
  sides.forEach((side, place) => {
    const choice = side.querySelector("select");
    choice.append(...embeddings.map(({ name }) => made("option", {}, name)));
    choice.selectedIndex = place && Math.max(1, rival);
    choice.addEventListener("change", () => choose());
    side.hidden = place >= embeddings.length;
  });
  const [zoomIn, zoomOut] = root.querySelectorAll(".zoom button");
  zoomIn.addEventListener("click", () => plane.centre(chosen, 2));
  zoomOut.addEventListener("click", () => plane.centre(chosen, 0.5));
  plane.frame.addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.key in DIRECTIONS) choose(plane.nodeTowards(chosen, DIRECTIONS[event.key]));
    else if (["+", "=", "-"].includes(event.key)) (event.key === "-" ? zoomOut : zoomIn).click();
    else return;
    event.preventDefault();
  });
  const extent = plane.nodes.length < data.size
    ? `a sample of ${plane.nodes.length.toLocaleString("en")} of the network's ${counted(data.size, noun)}`
    : `the network's ${counted(data.size, noun)}`;
  root.querySelector(".about").textContent =
    `The map shows ${extent}, laid out from the embedding ${embeddings[0].name}. ` +
    `Click a dot or search to see the nearest ${noun}s, and whether the network relates them.`;
  const shown = (mark) => embeddings.some(({ marks }) => marks.some((own) => own.includes(mark)));
  root.querySelectorAll(".meanings span").forEach((meaning, mark) => (meaning.hidden = !shown(mark)));
  setUpColours(root, data, plane);
  setUpSearch(root, data, choose);
  setUpPointers(plane, choose);
  choose();
}

document.querySelectorAll(".map").forEach(setUpMap);
