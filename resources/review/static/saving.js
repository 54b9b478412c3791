// Sending one of the owner's changes.

import {inTurn, page, post, rememberChange, say} from "./page.js";

/** Save a change, as changes.py reads it. Resolves to whether that worked. */
export function save(change, said = "Saved") {
  return inTurn(async () => {
    const {undo} = await post("changes", {version: page.dataset.version, ...change});
    rememberChange(undo);
    say(said);
  });
}
