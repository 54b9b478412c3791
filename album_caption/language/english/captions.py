"""A key photo's caption: the captioner's best sentence with its names, or else a short true one from the facts."""

from album_caption.album import KeyPhoto
from album_caption.language.english.grammar import sentence, series
from album_caption.language.english.places import place_name
from album_caption.subjects.vocabulary import load_vocabulary


def caption(key: KeyPhoto) -> str:
    best = key.candidates[0] if key.candidates else None
    if not best:
        return _from_facts(key)
    text = best.text
    if (best.fault or best.doubts) and (plain := _from_facts(key)):
        return plain
    if key.people:
        from album_caption.language.english.names import with_names

        text = with_names(text, key)
    if not key.landmark:
        return text
    is_name = any(text.startswith(name) for name in key.people)
    return sentence(f"{place_name(key.landmark)}: {text if is_name else text[0].lower() + text[1:]}".removesuffix("."))


def _from_facts(key: KeyPhoto) -> str:
    """Who or what, and where. Empty if nothing is sure."""
    subjects = [load_vocabulary()[tag] for tag in key.subjects]
    setting = next((subject for subject in subjects if subject.kind == "setting" and subject.at), None)
    things = [subject.one or subject.phrase for subject in subjects if subject is not setting]
    if key.landmark:
        return sentence(series(key.people), "at" if key.people else "", place_name(key.landmark))
    what = series(key.people) or (things[0] if things else "")
    return sentence(what, setting.at if setting else "")
