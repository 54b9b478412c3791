"""Words for relatives, which a caption can only have guessed."""

import re

from album_caption.language.english.lexicon import ends_phrase, upper_first

_RELATIVES = {
    "woman": "mother mom grandmother wife aunt girlfriend",
    "man": "father dad grandfather husband uncle boyfriend",
    "girl": "daughter granddaughter sister niece",
    "boy": "son grandson brother nephew",
    "adult": "parent grandparent",
    "child": "grandchild sibling",
}
_PLAIN = {relative: plain for plain, relatives in _RELATIVES.items() for relative in relatives.split()}
_RELATIVE = re.compile(rf"(?:\b(an?|his|her|their) )?\b({'|'.join(_PLAIN)})(s|ren)?\b", re.IGNORECASE)
_PLURALS = {"woman": "women", "man": "men", "child": "children"}


def without_relations(caption: str) -> str:
    """ "A mother holds her son" as "A woman holds a boy": no photo shows who is related."""

    def plain(match: re.Match[str]) -> str:
        rest = caption[match.end() :]
        is_possessed = (match[1] or "").lower() in ("his", "her", "their") and not rest.startswith("'")
        if not (is_possessed or ends_phrase(rest) or (match[3] and rest[:2] != "' ")):
            return match[0]
        word = _PLAIN[match[2].lower()]
        if match[3]:
            return _PLURALS.get(word, f"{word}s")
        article = "" if not match[1] else "an " if word == "adult" else "a "
        return article + word

    return upper_first(_RELATIVE.sub(plain, caption))
