"use strict";

const STRENGTHS = ["W1, the weakest", "W2", "W3", "W4, the strongest"];
const NOTABLE_SHARE = 0.01;
const FIRST_SHOWN_SHARE = 0.01; // the control starts among the nearest pairs, which people ask about most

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
  return width > 0 ? Math.min(12, Math.max(3, Math.ceil(Math.log10(size / width)) + 2)) : 9;
}

function strengthOf(shares) {
  if (shares.length === 1 || total(shares) < NOTABLE_SHARE) return "";
  const most = Math.max(...shares);
  return `most often ${STRENGTHS[shares.indexOf(most)]} (${percent(most / total(shares))} of these)`;
}

function setUpDecoder(root) {
  const decoders = JSON.parse(root.querySelector("script").textContent);
  const [choice, typed, slider, reading, marker] = [
    "select", "[type=number]", "[type=range]", ".reading", ".marker",
  ].map((selector) => root.querySelector(selector));
  const rows = [...root.querySelectorAll(".relations li")];
  const bands = () => decoders[choice.selectedIndex];
  const lastBandWhere = (holds) => Math.max(0, bands().findLastIndex(holds));
  let closer = FIRST_SHOWN_SHARE;

  function show(index, preface = "") {
    const band = bands()[index];
    const shares = band.shares.map(total);
    const likeliest = shares.indexOf(Math.max(...shares));
    const range = [band.from, band.to].map((end) => shortened(end, digitsFor(band))).join(" to ");
    reading.textContent =
      `${preface}At a distance of ${range}, a pair is most likely ` +
      `${rows[likeliest].querySelector(".wording").textContent} (${percent(shares[likeliest])}). ` +
      `${shortened(100 * band.closer, 3)}% of all pairs lie closer. ` +
      `This band holds ${band.pairs.toLocaleString("en")} of the pairs counted.`;
    rows.forEach((row, relation) => {
      row.querySelector(".bar").style.width = `${100 * shares[relation]}%`;
      row.querySelector(".share").textContent = percent(shares[relation]);
      row.querySelector(".strength").textContent = strengthOf(band.shares[relation]);
    });
    marker.style.left = `${(100 * index) / bands().length}%`;
    marker.style.width = `${100 / bands().length}%`;
    slider.value = index;
    slider.setAttribute("aria-valuetext", range);
    closer = band.closer;
  }

  function moveTo(index) {
    const band = bands()[index];
    typed.value = shortened((band.from + band.to) / 2, digitsFor(band));
    show(index);
  }

  // Distances of two embeddings are not comparable, so a change keeps the percentile.
  function changeEmbedding() {
    root.querySelectorAll("img").forEach((image, index) => (image.hidden = index !== choice.selectedIndex));
    slider.max = bands().length - 1;
    moveTo(lastBandWhere((band) => band.closer <= closer));
  }

  function tryTyped() {
    const distance = typed.valueAsNumber;
    if (Number.isNaN(distance)) return;
    const outside = distance < bands()[0].from || distance > bands().at(-1).to;
    const preface = outside ? "No pair was seen at that distance, so this is the nearest band. " : "";
    show(lastBandWhere((band) => band.from <= distance), preface);
  }

  choice.addEventListener("change", changeEmbedding);
  slider.addEventListener("input", () => moveTo(slider.valueAsNumber));
  typed.addEventListener("input", tryTyped);
  changeEmbedding();
}

document.querySelectorAll(".decoder").forEach(setUpDecoder);
