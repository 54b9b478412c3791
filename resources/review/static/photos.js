// Choosing a photo, and what can be done with it.

import {isTyping, neighbour, page} from "./page.js";
import {save} from "./saving.js";

const tools = document.querySelector("#tools");
const enlarged = document.querySelector("#enlarged");
const tool = name => tools.querySelector(`[data-tool=${name}]`);
let chosenId;

const chosen = () => document.getElementById(chosenId);
/** A key photo is on the page twice. */
const copies = photo => page.querySelectorAll(`.photo[data-photo="${photo.dataset.photo}"]`);
const tileOf = photo => document.getElementById(`p${photo.dataset.photo}`);

function showTools() {
  const photo = chosen();
  tools.hidden = !photo;
  if (!photo) return;
  const isHidden = photo.matches(".hidden");
  const marks = {hidden: "hidden", pinned: "pinned", "is-cover": "the cover"};
  const words = [...photo.classList].map(name => marks[name]).filter(Boolean);
  enlarged.querySelector("figcaption").textContent = [photo.ariaLabel, ...words].join(" · ");
  const isFirst = tileOf(photo)?.closest("li").querySelector(".photo:not(.hidden)") === tileOf(photo);
  const isReadOnly = !("writable" in page.dataset);
  tool("pin").firstElementChild.textContent = photo.matches(".pinned") ? "Unpin" : "Pin";
  tool("hide").firstElementChild.textContent = isHidden ? "Show" : "Hide";
  tool("hide").disabled = isReadOnly;
  tool("pin").disabled = isReadOnly || isHidden;
  tool("cover").disabled = isReadOnly || isHidden || photo.matches(".is-cover");
  tool("split").disabled = isReadOnly || isHidden || isFirst;
}

function choose(photo) {
  chosenId = photo?.id;
  showTools();
  if (enlarged.open && photo) enlarge(photo);
}

function enlarge(photo) {
  enlarged.querySelector("img").src = photo.querySelector("img").src.replace(/\/(small|medium)\?/, "/large?");
  if (!enlarged.open) enlarged.showModal();
}

/** Show a mark at once. The page as the server words it follows. */
function mark(photo, name, isOn) {
  for (const copy of copies(photo)) copy.classList.toggle(name, isOn);
  showTools();
}

const actions = {
  enlarge: photo => enlarged.open ? enlarged.close() : enlarge(photo),
  pin(photo) {
    const isOn = !photo.matches(".pinned");
    mark(photo, "pinned", isOn);
    save({what: isOn ? "pin" : "unpin", photo: photo.dataset.photo}, isOn ? "Pinned as a key photo" : "Unpinned");
  },
  hide(photo) {
    const isOn = !photo.matches(".hidden");
    mark(photo, "hidden", isOn);
    save({what: isOn ? "hide" : "show", photo: photo.dataset.photo}, isOn ? "Hidden" : "Shown again");
  },
  cover(photo) {
    for (const other of page.querySelectorAll(".is-cover")) other.classList.remove("is-cover");
    mark(photo, "is-cover", true);
    save({what: "cover", photo: photo.dataset.photo}, "Made the cover");
  },
  split: photo => save({what: "split", photo: photo.dataset.photo}, "Split"),
};

tools.addEventListener("mousedown", event => event.preventDefault());
tools.addEventListener("click", ({target}) => actions[target.closest("button")?.dataset.tool]?.(chosen()));
enlarged.addEventListener("click", () => enlarged.close());
// Closing gives the focus back to the photo that was enlarged first, and not to the last.
let lastEnlarged;
enlarged.querySelector("img").addEventListener("load", () => lastEnlarged = chosenId);
enlarged.addEventListener("close", () => document.getElementById(lastEnlarged)?.focus());

page.addEventListener("focusin", ({target}) => choose(target.closest(".photo")));
page.addEventListener("updated", showTools);
page.addEventListener("dblclick", ({target}) => target.closest(".photo") && enlarge(target.closest(".photo")));
page.addEventListener("click", event => {
  const photo = event.target.closest(".photo");
  // Safari gives a clicked button no focus.
  photo?.focus();
  choose(photo);
  const isByKeyboard = event.detail === 0;
  if (photo && isByKeyboard) enlarge(photo);
});

addEventListener("keydown", event => {
  if (isTyping(event) || event.defaultPrevented || event.altKey || event.ctrlKey || event.metaKey) return;
  const photo = chosen();
  if (event.key === "m" && photo) tileOf(photo).closest("li").querySelector(".merge")?.click();
  if (event.key === "Escape" && photo && !enlarged.open) {
    photo.blur();
    choose(null);
  }
  // With no photo chosen, up and down still scroll.
  if (!(photo ? /^Arrow/ : /^Arrow(Left|Right)/).test(event.key)) return;
  event.preventDefault();
  const next = neighbour([...page.querySelectorAll(".photo")], photo, event.key);
  next?.focus();
  if (next) choose(next);
});
