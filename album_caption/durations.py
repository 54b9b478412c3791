"""Lengths of time as people type them."""

import re

_SECONDS = {"s": 1, "m": 60, "h": 3600, "d": 86400, "w": 7 * 86400}
_AMOUNT = r"(\d{1,6}(?:\.\d+)?)(s(?:ec(?:ond)?s?)?|m(?:in(?:ute)?s?)?|h(?:ours?|rs?)?|d(?:ays?)?|w(?:eeks?)?)"


def parse_duration(text: str) -> float | None:
    """The seconds in "90m", "1h30m" or "-1.5 hours", or None if the text is no length of time."""
    text = text.lower().replace(" ", "")
    if not re.fullmatch(f"[+-]?(?:{_AMOUNT})+", text):
        return None
    total = sum(float(number) * _SECONDS[unit[0]] for number, unit in re.findall(_AMOUNT, text))
    return -total if text.startswith("-") else total
