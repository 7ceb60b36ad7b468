"use strict";

// A phone draws no scroll bar, so a box that is wider than the window says so, and fades where it goes on.
function markScrolling(box) {
  const hint = Object.assign(document.createElement("p"), { className: "scroll-hint", hidden: true });
  hint.textContent = "Scroll sideways for more →";
  box.before(hint);
  const update = () => {
    hint.hidden = box.scrollWidth <= box.clientWidth + 1;
    box.classList.toggle("continues", box.scrollLeft + box.clientWidth < box.scrollWidth - 1);
  };
  box.addEventListener("scroll", update, { passive: true });
  new ResizeObserver(() => requestAnimationFrame(update)).observe(box);
}

document.querySelectorAll(".scroll").forEach(markScrolling);
