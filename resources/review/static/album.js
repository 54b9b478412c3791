// An album's page.

import {changesShown, inTurn, page, parse, post, say, update} from "./page.js";
import {save} from "./saving.js";
import "./photos.js";
import "./texts.js";

const PICTURES_AHEAD = 16;
const help = document.querySelector("#help");
let isApproving = false;

async function approve(button) {
  if (isApproving) return;
  isApproving = true;
  await changesShown();
  const isApproved = !page.querySelector(".unsaved") && await save({what: "approve"}, "Approved");
  if (isApproved && "goesOn" in button.dataset) location.assign("next");
  isApproving = false;
}

function findFaces(button) {
  button.disabled = true;
  say("Looking for faces…", {stays: true});
  inTurn(() => post("faces"));
}

/** Load the first pictures of the album that comes next, so that it opens whole. */
async function lookAhead() {
  if (!page.dataset.following) return;
  const address = new URL(`../${page.dataset.following}/`, location);
  const html = await (await fetch(`${address}?poll`)).text();
  for (const image of [...parse(html).images].slice(0, PICTURES_AHEAD)) {
    if (image.hasAttribute("src")) new Image().src = new URL(image.getAttribute("src"), address);
  }
}

page.addEventListener("click", ({target}) => {
  const button = target.closest("button");
  if (!button) return;
  const {change, text, photo} = button.dataset;
  if (button.id === "approve") approve(button);
  if (button.id === "keys") help.showModal();
  if (button.id === "find-faces") findFaces(button);
  if (text) button.classList.toggle("dropped", change.startsWith("drop"));
  if (change) save({what: change, text, photo});
});
help.addEventListener("click", () => help.close());

// Another tab, a command or an editor may have changed the album.
addEventListener("focus", () => update({anew: true}));
page.addEventListener("updated", () => "busy" in page.dataset && update());
addEventListener("load", () => lookAhead().catch(() => {}));
if ("busy" in page.dataset) update();
