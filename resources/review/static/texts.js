// Editing a text in place, and choosing another wording for it.

import {page, say, update} from "./page.js";
import {save} from "./saving.js";

const wordings = document.querySelector("#wordings");
const MIN_WIDTH = 300;
const MARGIN = 8;
let field;

async function offerWordings(text) {
  const {what, photo = ""} = text.dataset;
  if (!["title", "description", "class", "caption"].includes(what)) return;
  const response = await fetch(`wordings?${new URLSearchParams({of: what, photo})}`).catch(() => null);
  const others = response?.ok ? await response.json() : [];
  if (field !== text || !others.length) return;
  wordings.replaceChildren(...others.map(textContent => Object.assign(document.createElement("button"), {textContent})));
  placeWordings();
  wordings.hidden = false;
}

function placeWordings() {
  const box = field.getBoundingClientRect();
  const width = Math.max(box.width, MIN_WIDTH);
  wordings.style.width = `${width}px`;
  wordings.style.top = `${scrollY + box.bottom + MARGIN}px`;
  wordings.style.left = `${Math.min(box.left, document.body.clientWidth - width - MARGIN)}px`;
}

async function commit(text) {
  const {what, photo, face, saved} = text.dataset;
  const typed = text.textContent.trim();
  if (typed === saved && !text.matches(".unsaved")) return void (text.textContent = saved);
  // Saving again what was refused overrules whatever another tab has saved meanwhile.
  const was = text.matches(".unsaved") ? null : saved;
  text.textContent = text.dataset.saved = typed;
  text.classList.remove("unsaved");
  if (await save({what, photo, face, text: typed, was})) return;
  text.dataset.saved = saved;
  text.classList.add("unsaved");
  if (document.activeElement === document.body) text.focus();
}

function isAtEnd(text) {
  const selection = getSelection();
  const rest = new Range();
  rest.selectNodeContents(text);
  rest.setStart(selection.focusNode, selection.focusOffset);
  return !rest.toString().trim();
}

page.addEventListener("focusin", ({target}) => {
  if (!target.matches(".text") || target === field) return;
  field = target;
  offerWordings(target);
});
page.addEventListener("input", () => field && placeWordings());
addEventListener("focusout", ({target, relatedTarget}) => {
  if (!field || relatedTarget === field || wordings.contains(relatedTarget)) return;
  if (target !== field && !wordings.contains(target)) return;
  const left = field;
  field = null;
  wordings.hidden = true;
  commit(left);
});
addEventListener("pagehide", () => field && commit(field));

function finish(text) {
  if (text !== undefined) field.textContent = text;
  document.activeElement.blur();
  getSelection().removeAllRanges();
}

function abandon() {
  const wasRefused = field.matches(".unsaved");
  field.classList.remove("unsaved");
  finish(field.dataset.saved);
  if (wasRefused) {
    say("");
    update();
  }
}

// The field keeps the focus, so that what was typed in it is not saved first.
wordings.addEventListener("mousedown", event => event.preventDefault());
wordings.addEventListener("click", ({target}) => target.matches("button") && finish(target.textContent));

document.addEventListener("keydown", event => {
  if (!field || event.isComposing) return;
  const {key, target} = event;
  if (key === "Escape") {
    abandon();
  } else if (target === field && key === "Enter" && !event.shiftKey) {
    finish();
  } else if (target === field && key === "ArrowDown" && !wordings.hidden && isAtEnd(field)) {
    wordings.firstElementChild.focus();
  } else if (target !== field && key === "ArrowDown") {
    target.nextElementSibling?.focus();
  } else if (target !== field && key === "ArrowUp") {
    (target.previousElementSibling ?? field).focus();
  } else {
    return;
  }
  event.preventDefault();
});
