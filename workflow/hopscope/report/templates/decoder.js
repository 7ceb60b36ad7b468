"use strict";

const STRENGTHS = ["the weakest (W1)", "weak (W2)", "strong (W3)", "the strongest (W4)"];
const MEASURES = { dot: "dot distances (minus the dot product)" };
const NOTABLE_SHARE = 0.01;
const TICKS = 5;

const total = (shares) => shares.reduce((sum, share) => sum + share, 0);
const shortened = (value, digits) => String(Number(value.toPrecision(digits)));

function percent(share) {
  if (share < 0.005) return "<1%";
  if (share >= 0.995) return ">99%";
  return `${Math.round(100 * share)}%`;
}

// Distances crowd together in some embeddings, so a band takes the digits that tell its ends apart.
function digitsFor(band) {
  const size = Math.max(Math.abs(band.from), Math.abs(band.to));
  const width = band.to - band.from;
  return width > 0 ? Math.min(17, Math.max(3, Math.ceil(Math.log10(size / width)) + 2)) : 17;
}

// The power of ten nearest to a typical band's width.
function stepFor(bands) {
  const widths = bands.map((band) => band.to - band.from).sort((one, other) => one - other);
  return `1e${Math.round(Math.log10(widths[Math.floor(widths.length / 2)]))}`;
}

function strengthOf(shares) {
  if (shares.length === 1 || total(shares) < NOTABLE_SHARE) return "";
  const most = Math.max(...shares);
  return `most often ${STRENGTHS[shares.indexOf(most)]}: ${percent(most / total(shares))} of these`;
}

function element(css, ...children) {
  const made = document.createElement("div");
  made.style.cssText = css;
  made.append(...children);
  return made;
}

// All that is shown follows from the controls, which hold the embedding and the distance.
function setUpDecoder(root) {
  const embeddings = JSON.parse(root.querySelector("script").textContent);
  const [choice, typed, placed, slider, reading, chart, ticks] = [
    "select", "[type=number]", ".placed", "[type=range]", ".reading", ".bands", ".ticks",
  ].map((selector) => root.querySelector(selector));
  const rows = [...root.querySelectorAll(".relations li")];
  const colours = rows.map((row) => row.style.getPropertyValue("--colour"));
  const chosen = () => embeddings[choice.selectedIndex];
  const lastBandWhere = (holds) => Math.max(0, chosen().bands.findLastIndex(holds));

  function drawChart() {
    const { bands, distance } = chosen();
    const piece = (shares, relation) => element(`height: ${100 * total(shares)}%; background: ${colours[relation]}`);
    chart.replaceChildren(...bands.map((band) => element("", ...band.shares.map(piece))));
    const edges = new Set([...Array(TICKS).keys()].map((tick) => Math.round((tick * bands.length) / (TICKS - 1))));
    ticks.replaceChildren(...[...edges].map((edge) => {
      const band = bands[edge] ?? { ...bands.at(-1), closer: 1 };
      const value = shortened(edge < bands.length ? band.from : band.to, digitsFor(band));
      return element(`--at: ${(100 * edge) / bands.length}%`, `${value}\n${shortened(100 * band.closer, 3)}%`);
    }));
    root.querySelector(".measure").textContent = MEASURES[distance] ?? `${distance} distances`;
    slider.max = bands.length - 1;
    typed.step = stepFor(bands);
  }

  function answer(band) {
    const shares = band.shares.map(total);
    const likeliest = shares.indexOf(Math.max(...shares));
    const range = [band.from, band.to].map((end) => shortened(end, digitsFor(band))).join(" to ");
    slider.setAttribute("aria-valuetext", range);
    const trained = band.trained ? ` in fresh data, and ${percent(band.trained[likeliest])} in its training data` : "";
    return (
      `Under ${chosen().name}, a pair at a distance of ${range} is most likely ` +
      `${rows[likeliest].querySelector(".wording").textContent} (${percent(shares[likeliest])}${trained}). ` +
      `${shortened(100 * band.closer, 3)}% of all pairs lie closer.`
    );
  }

  function show() {
    const { bands, name } = chosen();
    const [distance, first, last] = [typed.valueAsNumber, bands[0], bands.at(-1)];
    // The ends count as seen in the rounded form that the page names them in.
    const [least, most] = [shortened(first.from, digitsFor(first)), shortened(last.to, digitsFor(last))];
    const isSeen = Math.min(least, first.from) <= distance && distance <= Math.max(most, last.to);
    const index = lastBandWhere((band) => band.from <= distance);
    const band = isSeen ? bands[index] : null;
    const seen = `under ${name}: they lie from ${least} to ${most}.`;
    const refusal = Number.isNaN(distance) ? `Type a distance ${seen}` : `No pair was seen at that distance ${seen}`;
    reading.textContent = band ? answer(band) : refusal;
    rows.forEach((row, relation) => {
      const shares = band?.shares[relation] ?? [0];
      row.querySelector(".bar").style.width = `${100 * total(shares)}%`;
      row.querySelector(".share").textContent = band ? percent(total(shares)) : "";
      row.querySelector(".strength").textContent = strengthOf(shares);
    });
    [...chart.children].forEach((column, place) => column.classList.toggle("chosen", bands[place] === band));
    slider.value = index;
  }

  function place(closer, index = lastBandWhere((band) => band.closer <= closer)) {
    const band = chosen().bands[index];
    typed.value = shortened((band.from + band.to) / 2, digitsFor(band));
    placed.value = closer;
    show();
  }

  // Embeddings differ in scale, so a distance that nobody typed keeps its place among the pairs.
  function refresh() {
    drawChart();
    if (placed.value) place(Number(placed.value));
    else show();
  }

  choice.addEventListener("change", refresh);
  slider.addEventListener("input", () => place(chosen().bands[slider.valueAsNumber].closer, slider.valueAsNumber));
  typed.addEventListener("input", () => {
    placed.value = "";
    show();
  });
  // On going back, a browser puts the controls' values back without an event, at about this time.
  window.addEventListener("pageshow", () => setTimeout(refresh));
  refresh();
}

document.querySelectorAll(".decoder").forEach(setUpDecoder);
