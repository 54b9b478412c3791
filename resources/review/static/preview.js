// Preview and write.

import {say} from "./page.js";

const form = document.querySelector("form");
form.addEventListener("change", event => {
  // The next page gives the focus back to this control.
  form.action = `preview#${event.target.id}`;
  form.requestSubmit();
});
form.addEventListener("submit", event => say(event.submitter ? "Writing…" : "Previewing…", {stays: true}));
document.getElementById(location.hash.slice(1))?.focus();
