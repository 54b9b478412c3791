// The list of albums.

import {isTyping, neighbour, page, update} from "./page.js";

const POLL_MS = 1000;
const filter = document.querySelector("#filter");
const plain = text => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
let timer;

function applyFilter() {
  const words = plain(filter.value).split(/\s+/);
  for (const card of page.querySelectorAll(".cards li")) {
    card.hidden = !words.every(word => plain(card.textContent).includes(word));
  }
}

function pollWhileBusy() {
  clearTimeout(timer);
  if ("busy" in page.dataset) timer = setTimeout(update, POLL_MS);
}

filter.addEventListener("input", applyFilter);
page.addEventListener("updated", () => {
  if (filter.value) applyFilter();
  pollWhileBusy();
});
addEventListener("focus", () => update());
addEventListener("keydown", event => {
  const leavesFilter = event.key === "ArrowDown" || event.key === "Enter";
  if (isTyping(event) ? !leavesFilter : !event.key.startsWith("Arrow") || event.altKey || event.metaKey) return;
  event.preventDefault();
  neighbour([...page.querySelectorAll(".cards li:not([hidden]) a")], event.target, event.key)?.focus();
});
pollWhileBusy();
