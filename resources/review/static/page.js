// What every page does: keeping itself current, saving, undoing, messages and keys.

export const page = document.querySelector("#page");
const message = document.querySelector("#message");
const MESSAGE_MS = 2000;
let messageTimer;

/** Show a message. An error stays until the next one. */
export function say(text, {isError = false, stays = isError} = {}) {
  clearTimeout(messageTimer);
  message.textContent = text;
  message.className = isError ? "error" : "";
  if (!stays) messageTimer = setTimeout(() => message.textContent = "", MESSAGE_MS);
}

async function ask(address, options) {
  let response;
  try {
    response = await fetch(address, options);
  } catch {
    throw new Error("album-caption review has stopped, so nothing more can be saved. Start it again.");
  }
  if (response.ok) return response;
  const isOurs = response.headers.get("Content-Type")?.startsWith("text/plain");
  throw new Error(isOurs ? await response.text() : `That failed: ${response.statusText}. Reload the page.`);
}

export async function post(address, body = {}) {
  const headers = {"Content-Type": "application/json"};
  // With keepalive, a text that is saved by leaving the page still arrives.
  const response = await ask(address, {method: "POST", headers, body: JSON.stringify(body), keepalive: true});
  return response.json();
}

export const parse = html => new DOMParser().parseFromString(html, "text/html");

/** Make `old` like `wanted`, keeping each node that can stay, and with it focus, scrolling and loaded pictures. */
function morph(old, wanted) {
  if (old.isEqualNode(wanted)) return;
  if (old.nodeType !== Node.ELEMENT_NODE) return void (old.nodeValue = wanted.nodeValue);
  const isBeingTyped = old.matches(".text:focus") && old.textContent !== old.dataset.saved;
  if (isBeingTyped || old.matches(".unsaved")) return;
  for (const {name} of [...old.attributes]) {
    if (!wanted.hasAttribute(name)) old.removeAttribute(name);
  }
  for (const {name, value} of wanted.attributes) {
    if (old.getAttribute(name) !== value) old.setAttribute(name, value);
  }
  const wantedIds = new Set([...wanted.children].map(child => child.id));
  const byId = new Map();
  const unnamed = [];
  for (const child of [...old.childNodes]) {
    if (!child.id) unnamed.push(child);
    else if (wantedIds.has(child.id)) byId.set(child.id, child);
    else child.remove();
  }
  let place = old.firstChild;
  for (const child of [...wanted.childNodes]) {
    let kept = byId.get(child.id);
    if (!child.id && unnamed[0]?.nodeName === child.nodeName) kept = unnamed.shift();
    if (kept) morph(kept, child);
    if (kept && kept === place) place = place.nextSibling;
    else old.insertBefore(kept ?? child, place);
  }
  for (const child of unnamed) child.remove();
}

let queue = Promise.resolve();
let shown = queue;
let unsent = 0;
let latestUpdate = 0;

/** Fetch the page again and show it, once its album is ready. `anew` has the folder and its settings read again. */
export async function update({anew = false} = {}) {
  const number = ++latestUpdate;
  try {
    let response = await ask(anew ? "./" : "./?poll");
    while (response.status === 202 && number === latestUpdate) {
      if (message.className !== "error") say("Working on it. You can go on meanwhile.", {stays: true});
      response = await ask("./?poll");
      if (response.status !== 202 && message.className !== "error") say("Up to date");
    }
    const html = await response.text();
    // It would take back what the page already shows of a later change.
    if (number !== latestUpdate || unsent) return;
    const focused = document.activeElement.id;
    morph(page, parse(html).querySelector("#page"));
    if (focused) document.getElementById(focused)?.focus({preventScroll: true});
    showUndo();
    page.dispatchEvent(new Event("updated"));
  } catch (error) {
    say(error.message, {isError: true});
  }
}

/** Run `send` after all earlier ones, and then update the page. Resolves to whether it worked. */
export function inTurn(send) {
  unsent++;
  latestUpdate++;
  queue = queue.then(send).then(() => true, error => (say(error.message, {isError: true}), false));
  shown = queue.then(() => --unsent || update());
  return queue;
}

/** Resolves once the page shows this tab's changes so far. */
export const changesShown = () => shown;

// This tab's changes, the latest last. They are by token, since another run may get the same port.
const historyName = `undo ${location.pathname.split("/")[1]}`;
const readHistory = () => JSON.parse(sessionStorage.getItem(historyName) ?? "[]");

function writeHistory(changes) {
  sessionStorage.setItem(historyName, JSON.stringify(changes));
  showUndo();
}

export function rememberChange(number) {
  writeHistory([...readHistory(), {album: location.pathname, number}]);
}

function showUndo() {
  document.querySelector("#undo")?.toggleAttribute("disabled", !readHistory().length && !unsent);
}

async function undo() {
  const changes = readHistory();
  const last = changes.pop();
  if (!last) return;
  writeHistory(changes);
  await post(`${last.album}undo/${last.number}`);
  say("Undone");
  if (last.album !== location.pathname) location.assign(last.album);
}

addEventListener("click", event => {
  if (event.target.closest("#undo")) inTurn(undo);
  // A link waits for the changes that are on their way.
  const link = event.target.closest("a");
  if (link && unsent) {
    event.preventDefault();
    queue.then(isSaved => isSaved && location.assign(link.href));
  }
});
addEventListener("beforeunload", event => {
  if (document.querySelector(".unsaved")) event.preventDefault();
});

export const isTyping = event => event.target.matches("input[type=search], select, [contenteditable]");

// A key does what a click on the element with its data-key would.
addEventListener("keydown", event => {
  if (isTyping(event) || event.defaultPrevented || event.altKey || event.repeat) return;
  let key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
  if (event.ctrlKey || event.metaKey) {
    if (key !== "z" || event.shiftKey) return;
    key = "u";
  }
  const target = [...document.querySelectorAll("[data-key]")].find(each => each.dataset.key === key);
  if (!target || target.closest("[hidden]")) return;
  event.preventDefault();
  if (key === "u") inTurn(undo);
  else if (target.matches("a, button")) target.click();
  else target.focus();
  if (target.isContentEditable) getSelection().selectAllChildren(target);
});

/** The element after `from` in the direction of an arrow key, among those of a grid. */
export function neighbour(elements, from, key) {
  const step = {ArrowLeft: -1, ArrowUp: -1, ArrowRight: 1, ArrowDown: 1}[key];
  let index = elements.indexOf(from);
  if (index < 0) return elements[0];
  if (key === "ArrowLeft" || key === "ArrowRight") return elements[index + step];
  const start = from.getBoundingClientRect();
  const distance = box => Math.abs(box.left - start.left);
  let best;
  for (index += step; elements[index]; index += step) {
    const box = elements[index].getBoundingClientRect();
    if (Math.abs(box.top - start.top) < 5) continue;
    if (best && Math.abs(box.top - best.box.top) > 5) break;
    if (!best || distance(box) < distance(best.box)) best = {element: elements[index], box};
  }
  return best?.element;
}

showUndo();
