"""A key photo's caption: the captioner's best sentence with its names, or else a short true one from the facts."""

from album_caption.album import KeyPhoto
from album_caption.facts import Occasion
from album_caption.language.english.grammar import sentence, series
from album_caption.language.english.lexicon import ARTICLES, NUMBERS
from album_caption.language.english.places import place_name
from album_caption.subjects.vocabulary import load_vocabulary


def caption(key: KeyPhoto, occasion: Occasion | None = None) -> str:
    best = key.candidates[0] if key.candidates else None
    if not best:
        return _from_facts(key, occasion)
    text = best.text
    if (best.fault or best.doubts) and (plain := _from_facts(key, occasion)):
        return plain
    if key.people:
        from album_caption.language.english.names import with_names

        text = with_names(text, key)
    if not key.landmark:
        return text
    if text.split()[0].lower() in (*ARTICLES, *NUMBERS):
        text = text[0].lower() + text[1:]
    return sentence(f"{place_name(key.landmark)}: {text}".removesuffix("."))


def _from_facts(key: KeyPhoto, occasion: Occasion | None) -> str:
    """Who or what, and where. Empty if nothing is sure."""
    if key.landmark:
        return sentence(series(key.people), "at" if key.people else "", place_name(key.landmark))
    vocabulary = load_vocabulary()
    subjects = [vocabulary[tag] for tag in key.subjects]
    places = [subject for subject in subjects if subject.kind == "setting"]
    if occasion and occasion.tag in vocabulary:
        places.append(vocabulary[occasion.tag])
    where = next((subject for subject in places if subject.at), None)
    things = [subject.one or subject.phrase for subject in subjects if subject != where]
    what = series(key.people) or (things[0] if things else "")
    return sentence(what, where.at if where else "")
