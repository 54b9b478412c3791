"""Steering the captioner's logits: the rules of a caption, and the keyword boost.

Both are functions of the tokens generated so far, made of fixed-shape tensor operations. So they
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
    """Sentences being generated, one a row. Extending them changes these tensors in place."""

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
        self._cut_token, self._end_tokens = end_tokens[0], torch.tensor(end_tokens, device=device)

        def mask(words: Sequence[str]) -> Tensor:
            """Which tokens are one of these words, whole."""
            marked = torch.zeros(size, dtype=torch.bool)
            for word in words:
                tokens = self._after_a(f" {word}")
                if len(tokens) == 1:
                    marked[tokens[0]] = True
            return marked

        pieces = tokenizer.decode_batch([[token] for token in range(size)])
        is_plain = torch.tensor([_PLAIN_TOKEN.fullmatch(piece) is not None for piece in pieces])
        is_name = ~(is_plain | mask(rules.capitalised)) | mask(rules.before_names)
        allowed_later = ~is_name & ~mask(rules.banned)
        allowed_early = allowed_later & ~mask(rules.banned_early)
        # One row each for the first token, the rest of the opening, and all later tokens.
        allowed = torch.stack([mask(rules.openers), allowed_early, allowed_later])
        self._bans = torch.where(allowed, 0.0, BANNED).to(device)

        is_name[list(end_tokens)] = False
        self._only_names = torch.where(is_name, 0.0, BANNED).to(device)

        cannot_end = mask([*rules.cannot_end, *rules.openers])
        for mark in (",", "-", "'s"):
            cannot_end[self._after_a(mark)[0]] = True
        self._cannot_end = cannot_end.to(device)

    def _after_a(self, text: str) -> list[int]:
        """The tokens of `text` in mid-sentence, however this tokenizer marks the start of a word."""
        start = self._tokenizer.encode("a", add_special_tokens=False).ids
        whole = self._tokenizer.encode(f"a{text}", add_special_tokens=False).ids
        return list(whole[len(start) :])

    def begin(self, rows: Sequence[Sequence[Boost]]) -> DecodeState:
        """Start one empty sentence a row, each with its keywords."""
        forms = torch.full((len(rows), KEYWORD_SLOTS, FORM_SLOTS, FORM_TOKENS), EMPTY)
        strengths = torch.zeros(len(rows), KEYWORD_SLOTS)
        for row, boosts in enumerate(rows):
            for slot, boost in enumerate(boosts[:KEYWORD_SLOTS]):
                strengths[row, slot] = boost.strength
                for form, tokens in enumerate(self._spellings(boost)):
                    forms[row, slot, form, : len(tokens)] = torch.tensor(tokens)
        return DecodeState(
            history=torch.full((len(rows), self.rules.max_tokens), EMPTY, device=self._device),
            log_probability=torch.zeros(len(rows), device=self._device),
            ended=torch.zeros(len(rows), dtype=torch.bool, device=self._device),
            forms=forms.to(self._device),
            strengths=strengths.to(self._device),
        )

    def _spellings(self, boost: Boost) -> list[list[int]]:
        """The tokens of those forms of a keyword that fit the slots."""
        spellings = [self._after_a(f" {form}") for form in boost.forms]
        return [tokens for tokens in spellings if len(tokens) <= FORM_TOKENS][:FORM_SLOTS]

    def extend(self, state: DecodeState, logits: Tensor) -> Tensor:
        """Give each unfinished sentence the token with the best steered score, and return the scores."""
        scores = self._steer(logits, state.history, state.forms, state.strengths)
        token = scores.argmax(1, keepdim=True)
        log_probability = logits.log_softmax(1).gather(1, token)[:, 0]
        state.log_probability.add_(log_probability.masked_fill(state.ended, 0))
        longer = torch.cat([state.history[:, 1:], token], 1)
        state.history.copy_(torch.where(state.ended[:, None], state.history, longer))
        is_full = state.history[:, 0] != EMPTY
        state.ended.logical_or_((token[:, 0] == self.full_stop) | (token[:, 0] == self._cut_token) | is_full)
        return scores

    def sentences(self, state: DecodeState) -> list[Sentence]:
        """Each row's text, and the mean log-probability of its tokens."""
        sentences = []
        for history, total in zip(state.history.tolist(), state.log_probability.tolist(), strict=True):
            tokens = [token for token in history if token != EMPTY]
            sentences.append(Sentence(self._tokenizer.decode(tokens), total / len(tokens)))
        return sentences

    def _steer(self, logits: Tensor, history: Tensor, forms: Tensor, strengths: Tensor) -> Tensor:
        """Turn the model's logits into scores that follow the rules and favour the keywords."""
        length = (history != EMPTY).sum(1)
        stage = (length > 0).long() + (length >= OPENING_TOKENS).long()
        scores = logits + self._bans[stage]
        scores += keyword_bonus(history, forms, strengths, logits.shape[1])

        # A sentence always ends on its full stop, even where the model would just stop.
        ending = torch.maximum(logits[:, self.full_stop], logits[:, self._end_tokens].amax(1))
        end_bias = self.rules.end_bias + self.rules.end_slope * (length - self.rules.usual_tokens).clamp(min=0)
        too_soon = (length < self.rules.min_tokens) | self._cannot_end[history[:, -1].clamp(min=0)]
        scores[:, self.full_stop] = ending + end_bias + too_soon * BANNED
        # Denied a name that it is sure of, the model would spell it in lower case or babble. Stop it instead.
        naming = (logits + self._only_names).amax(1) - NAME_MARGIN
        scores[:, self._cut_token] = naming + (length < OPENING_TOKENS) * BANNED
        return scores.scatter_add_(1, history.clamp(min=0), _would_repeat(history) * BANNED)


def keyword_bonus(history: Tensor, forms: Tensor, strengths: Tensor, size: int) -> Tensor:
    """What to add to each token that starts or continues a keyword not yet said, in any of its forms."""
    # A keyword has been said where any window of the history matches any of its forms.
    windows = pad(history, (0, FORM_TOKENS - 1), value=EMPTY).unfold(1, FORM_TOKENS, 1)
    spelling = forms[:, :, :, None]
    matches = ((windows[:, None, None] == spelling) | (spelling == EMPTY)).all(-1).any(-1)
    said = (matches & (forms[..., 0] != EMPTY)).any(-1)

    # A form's token n comes next where the history ends in the n tokens before it.
    begun = [(history[:, None, None, -n:] == forms[..., :n]).all(-1) for n in range(1, FORM_TOKENS)]
    comes_next = torch.stack([torch.ones_like(begun[0]), *begun], -1) & (forms != EMPTY)
    amounts = comes_next * (strengths * ~said)[:, :, None, None]

    zeros = amounts.new_zeros(len(history), size)
    tokens = forms.clamp(min=0).flatten(1)
    favour = zeros.scatter_reduce(1, tokens, amounts.flatten(1), "amax")
    avoid = zeros.scatter_reduce(1, tokens, amounts.flatten(1), "amin")
    return favour + avoid


def _would_repeat(history: Tensor) -> Tensor:
    """Which tokens of the history must not come next: the last, and any that would repeat three in a row."""
    same_two = (history[:, :-2] == history[:, -2:-1]) & (history[:, 1:-1] == history[:, -1:])
    repeats = pad(same_two & (history[:, :-2] != EMPTY), (2, 0))
    repeats[:, -1] = history[:, -1] != EMPTY
    return repeats
