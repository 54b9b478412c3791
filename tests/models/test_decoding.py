"""Equalities on a tiny random model of the real architecture."""

from functools import partial

import numpy as np
import pytest
import random_model
import torch
from random_model import TINY, TINY_256M

from album_caption.models.captioner import Captioner
from album_caption.models.device import Hardware, choose_hardware
from album_caption.models.generic import GenericCaptioner
from album_caption.models.requests import Boost, Request, Rules
from album_caption.models.specs import DEFAULT_CAPTIONER, captioner_spec

CPU = Hardware(torch.device("cpu"), torch.float32)
DRAFT = Request("A short image caption:")
RULES = Rules(openers=("A", "An", "Two"), usual_tokens=6)
CAKE = Boost(("cake", "cakes"), 3.0)
REQUESTS = [
    [DRAFT],
    [
        DRAFT,
        Request("Provide a caption for the party photo.", (CAKE,)),
        Request("A dog:", (Boost(("gardens",), 4.0),)),
    ],
    [Request(DRAFT.prompt, (CAKE,))],
    [DRAFT, Request("A man:")],
]


def pixels(count):
    blocks = np.random.default_rng(0).integers(0, 255, (count, 1, 1, 3), dtype=np.uint8)
    return list(np.tile(blocks, (1, 128, 128, 1)))


def captioner(hardware=CPU, sizes=TINY, spec=DEFAULT_CAPTIONER):
    model = random_model.model(sizes).to(hardware.dtype)
    return Captioner(model, random_model.tokenizer(sizes["vocabulary"]), hardware, spec)


def generate(model, requests):
    return model.generate(model.encode(pixels(len(requests))), requests, RULES)


def assert_same(ours, theirs):
    assert [sentence.text for sentence in ours] == [sentence.text for sentence in theirs]
    assert [s.likelihood for s in ours] == pytest.approx([s.likelihood for s in theirs], abs=1e-3)


def record_tokens(steering, monkeypatch):
    """Collects the token ids of every batch of finished sentences."""
    rows, sentences = [], steering.sentences
    monkeypatch.setattr(steering, "sentences", lambda state: rows.extend(state.history.tolist()) or sentences(state))
    return rows


@pytest.mark.parametrize(("name", "sizes"), [(None, TINY), ("HuggingFaceTB/SmolVLM-256M-Instruct", TINY_256M)])
def test_the_loop_gives_the_tokens_of_generate(monkeypatch, name, sizes):
    ours = captioner(CPU, sizes, captioner_spec(name))
    stock = GenericCaptioner(random_model.model(sizes), random_model.processor(sizes), CPU)
    our_tokens, their_tokens = (
        record_tokens(ours.decoder(RULES).steering, monkeypatch),
        record_tokens(stock._steering(RULES), monkeypatch),
    )
    assert_same(generate(ours, REQUESTS), generate(stock, REQUESTS))
    assert our_tokens == their_tokens
    # Rows of different lengths show that finished ones were dropped along the way.
    assert len({row.count(-1) for row in our_tokens}) > 2


def test_unsteered_the_loop_is_plain_greedy_generate(monkeypatch):
    ours, processor = captioner(), random_model.processor(TINY)
    monkeypatch.setattr(ours.decoder(RULES).steering, "_steer", lambda logits, *rest: logits)
    tokens = record_tokens(ours.decoder(RULES).steering, monkeypatch)
    generate(ours, [[DRAFT]])
    turn = {"role": "user", "content": [{"type": "image"}, {"type": "text", "text": DRAFT.prompt}]}
    prompt = processor.apply_chat_template([turn], add_generation_prompt=True)
    inputs = processor(text=prompt, images=pixels(1), do_image_splitting=False, return_tensors="pt")
    expected = random_model.model(TINY).generate(**inputs, max_new_tokens=RULES.max_tokens, do_sample=False)
    assert tokens[0] == expected[0, inputs["input_ids"].shape[1] :].tolist()


def test_a_batch_equals_its_rows_alone():
    model = captioner()
    images = model.encode(pixels(len(REQUESTS)))
    alone = [
        model.generate([image], [[one]], RULES)[0] for image, some in zip(images, REQUESTS, strict=True) for one in some
    ]
    assert_same(model.generate(images, REQUESTS, RULES), alone)


def test_fixed_size_replay_equals_the_eager_loop(monkeypatch):
    """All of the GPU's path but the capture itself: padding, and the reuse of a graph's buffers."""
    eager, fixed = captioner(), captioner()
    fixed.decoder(RULES).use_graphs = True
    monkeypatch.setattr(fixed.decoder(RULES), "_record", lambda rows: partial(fixed.decoder(RULES).step, *rows))
    for requests in (REQUESTS, REQUESTS[:2], REQUESTS[1:2]):
        assert_same(generate(fixed, requests), generate(eager, requests))
    assert len(fixed.decoder(RULES).graphs) == 1


def test_a_step_never_reads_a_value_back():
    """Tensors on the meta device have no values, so anything that would stall a GPU raises here."""
    model = captioner(Hardware(torch.device("meta"), torch.float32))
    state = model.decoder(RULES).steering.begin([[CAKE], []])
    with torch.inference_mode():
        cache, position = model.language.new_cache(2, 64), torch.zeros(2, dtype=torch.long, device="meta")
        model.decoder(RULES).step(cache, position, *state)
        with pytest.raises(RuntimeError, match="meta"):
            model.decoder(RULES).decode(state, torch.zeros(2, TINY["vocabulary"], device="meta"), cache, position)


@pytest.mark.gpu
def test_the_cuda_graph_gives_the_eager_loops_tokens():
    hardware = Hardware(torch.device("cuda"), torch.float32)
    graphed, eager = captioner(hardware), captioner(hardware)
    eager.decoder(RULES).use_graphs = False
    for requests in (REQUESTS, REQUESTS[:2], REQUESTS * 3):
        assert_same(generate(graphed, requests), generate(eager, requests))
    assert len(graphed.decoder(RULES).graphs) == 2


@pytest.mark.gpu
def test_the_cuda_graph_agrees_in_the_gpus_own_number_type():
    """Exactly eight rows, so that no padding changes the arithmetic."""
    graphed, eager = captioner(choose_hardware("cuda")), captioner(choose_hardware("cuda"))
    eager.decoder(RULES)._record = lambda rows: partial(eager.decoder(RULES).step, *rows)
    requests = [*REQUESTS, [DRAFT]]
    assert_same(generate(graphed, requests), generate(eager, requests))
