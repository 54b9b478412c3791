"""Steering the captioner's logits: the rules of a caption, and the keyword boost.

Both are functions of the tokens written so far, made of fixed-shape tensor operations. So they
serve our decode loop, a CUDA graph of it, and transformers' `generate` alike.
"""

import re
from collections.abc import Sequence
from typing import NamedTuple

import torch
from tokenizers import Tokenizer
from torch import Tensor
from torch.nn.functional import pad

from album_caption.models.requests import FORM_SLOTS, FORM_TOKENS, KEYWORD_SLOTS, Boost, Rules, Sentence

EMPTY = -1
"""Fills a history before its first token, and a keyword's form after its last."""

OPENING_TOKENS = 6
BANNED = -1e4
NAME_MARGIN = 1.0
"""How many logits a name must lead the best allowed token by for the sentence to be cut there."""

# Capitals, digits and quotes are how names, dates and misread signs get into a caption.
_PLAIN_TOKEN = re.compile(r" ?(##)?[a-zé]+|[,.\-]|'s| ")


class DecodeState(NamedTuple):
    """Sentences being written, one a row. Extending them changes these tensors in place."""

    history: Tensor
    """(rows, max_tokens), with the newest token last."""
    log_probability: Tensor
    ended: Tensor
    forms: Tensor
    """The keywords' tokens, as (rows, keyword, form, token)."""
    strengths: Tensor


class Steering:
    """The rules for one vocabulary."""

    def __init__(
        self, tokenizer: Tokenizer, size: int, end_tokens: Sequence[int], rules: Rules, device: torch.device
    ) -> None:
        self._tokenizer, self.rules, self._device = tokenizer, rules, device
        self.full_stop = self._after_a(".")[0]
        self._cut, self._end_tokens = end_tokens[0], torch.tensor(end_tokens, device=device)

        def mask(words: Sequence[str]) -> Tensor:
            marked = torch.zeros(size, dtype=torch.bool)
            marked[[tokens[0] for word in words if len(tokens := self._after_a(f" {word}")) == 1]] = True
            return marked

        pieces = tokenizer.decode_batch([[token] for token in range(size)])
        plain = torch.tensor([_PLAIN_TOKEN.fullmatch(piece) is not None for piece in pieces])
        names = ~(plain | mask(rules.capitalised)) | mask(rules.before_names)
        later = ~names & ~mask(rules.banned)
        names[list(end_tokens)] = False
        self._not_names = torch.where(names, 0.0, BANNED).to(device)
        allowed = torch.stack([mask(rules.openers), later & ~mask(rules.banned_early), later])
        self._bans = torch.where(allowed, 0.0, BANNED).to(device)
        dangling = mask([*rules.cannot_end, *rules.openers])
        dangling[[self._after_a(mark)[0] for mark in (",", "-", "'s")]] = True
        self._dangling = dangling.to(device)

    def _after_a(self, text: str) -> list[int]:
        """The tokens of `text` in mid-sentence, however this tokenizer marks the start of a word."""
        start, whole = (self._tokenizer.encode(t, add_special_tokens=False).ids for t in ("a", f"a{text}"))
        return list(whole[len(start) :])

    def begin(self, rows: Sequence[Sequence[Boost]]) -> DecodeState:
        """Empty sentences, each with its keywords."""
        forms = torch.full((len(rows), KEYWORD_SLOTS, FORM_SLOTS, FORM_TOKENS), EMPTY)
        strengths = torch.zeros(len(rows), KEYWORD_SLOTS)
        for row, boosts in enumerate(rows):
            for slot, boost in enumerate(boosts[:KEYWORD_SLOTS]):
                strengths[row, slot] = boost.strength
                spelled = [t for form in boost.forms if len(t := self._after_a(f" {form}")) <= FORM_TOKENS]
                for form, tokens in enumerate(spelled[:FORM_SLOTS]):
                    forms[row, slot, form, : len(tokens)] = torch.tensor(tokens)
        history, zeros = torch.full((len(rows), self.rules.max_tokens), EMPTY), torch.zeros(len(rows))
        return DecodeState(*(tensor.to(self._device) for tensor in (history, zeros, zeros.bool(), forms, strengths)))

    def extend(self, lines: DecodeState, logits: Tensor) -> Tensor:
        """Give each unfinished sentence the token with the best steered score, and return the scores."""
        scores = self._steer(logits, lines.history, lines.forms, lines.strengths)
        token = scores.argmax(1, keepdim=True)
        lines.log_probability.add_(logits.log_softmax(1).gather(1, token)[:, 0].masked_fill(lines.ended, 0))
        longer = torch.cat([lines.history[:, 1:], token], 1)
        lines.history.copy_(torch.where(lines.ended[:, None], lines.history, longer))
        is_full = lines.history[:, 0] != EMPTY
        lines.ended.logical_or_((token[:, 0] == self.full_stop) | (token[:, 0] == self._cut) | is_full)
        return scores

    def sentences(self, lines: DecodeState) -> list[Sentence]:
        rows = [[token for token in row if token != EMPTY] for row in lines.history.tolist()]
        texts = self._tokenizer.decode_batch(rows)
        totals = lines.log_probability.tolist()
        return [Sentence(text, total / len(row)) for text, total, row in zip(texts, totals, rows, strict=True)]

    def _steer(self, logits: Tensor, history: Tensor, forms: Tensor, strengths: Tensor) -> Tensor:
        length = (history != EMPTY).sum(1)
        scores = logits + self._bans[(length > 0).long() + (length >= OPENING_TOKENS).long()]
        scores += keyword_bonus(history, forms, strengths, logits.shape[1])

        # A sentence always ends on its full stop, even where the model would just stop.
        ending = torch.maximum(logits[:, self.full_stop], logits[:, self._end_tokens].amax(1))
        end_bias = self.rules.end_bias + self.rules.end_slope * (length - self.rules.usual_tokens).clamp(min=0)
        too_soon = (length < self.rules.min_tokens) | self._dangling[history[:, -1].clamp(min=0)]
        scores[:, self.full_stop] = ending + end_bias + too_soon * BANNED
        # Denied a name that it is sure of, the model would spell it in lower case or babble. Stop it instead.
        naming = (logits + self._not_names).amax(1) - NAME_MARGIN
        scores[:, self._cut] = naming + (length < OPENING_TOKENS) * BANNED
        return scores.scatter_add_(1, history.clamp(min=0), _would_repeat(history) * BANNED)


def keyword_bonus(history: Tensor, forms: Tensor, strengths: Tensor, size: int) -> Tensor:
    """What to add to each token that starts or continues a keyword not yet said, in any of its forms."""
    windows = pad(history, (0, FORM_TOKENS - 1), value=EMPTY).unfold(1, FORM_TOKENS, 1)
    spelling = forms[:, :, :, None]
    matches = ((windows[:, None, None] == spelling) | (spelling == EMPTY)).all(-1).any(-1)
    said = (matches & (forms[..., 0] != EMPTY)).any(-1)

    begun = [(history[:, None, None, -n:] == forms[..., :n]).all(-1) for n in range(1, FORM_TOKENS)]
    comes_next = torch.stack([torch.ones_like(begun[0]), *begun], -1) & (forms != EMPTY)
    amounts = comes_next * (strengths * ~said)[:, :, None, None]
    zeros, tokens = amounts.new_zeros(len(history), size), forms.clamp(min=0).flatten(1)
    favour, avoid = (zeros.scatter_reduce(1, tokens, amounts.flatten(1), way) for way in ("amax", "amin"))
    return favour + avoid


def _would_repeat(history: Tensor) -> Tensor:
    """Which tokens of the history must not come next: the last, and any that would repeat three in a row."""
    same_two = (history[:, :-2] == history[:, -2:-1]) & (history[:, 1:-1] == history[:, -1:])
    repeats = pad(same_two & (history[:, :-2] != EMPTY), (2, 0))
    repeats[:, -1] = history[:, -1] != EMPTY
    return repeats
