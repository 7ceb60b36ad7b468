"use strict";

// What a reader has opened or chosen belongs to the page's entry in the history, so Back restores it.
const remember = (key, value) => history.replaceState({ ...history.state, [key]: value }, "");
const recalled = (key) => history.state?.[key];

const folds = [...document.querySelectorAll("details")];
const openFolds = () => folds.map((fold) => fold.open);
const restoreFolds = (open) => open?.forEach((state, place) => (folds[place].open = state));

function reveal(hash) {
  let fold = document.getElementById(hash.slice(1))?.closest("details");
  for (; fold; fold = fold.parentElement.closest("details")) fold.open = true;
}

if (recalled("folds")) restoreFolds(recalled("folds"));
else if (location.hash) reveal(location.hash);
document.addEventListener("click", (event) => {
  const hash = event.target.closest("a")?.hash;
  if (hash) reveal(hash);
});
document.addEventListener("toggle", () => remember("folds", openFolds()), true);

// Not every browser lets a style sheet print a closed fold.
addEventListener("beforeprint", () => {
  const before = openFolds();
  restoreFolds(folds.map(() => true));
  addEventListener("afterprint", () => restoreFolds(before), { once: true });
});
