"""The captioner's real architecture with random weights and a made-up vocabulary, needing no download."""

import itertools
import json
import string

import torch
from tokenizers import Tokenizer, decoders, models, pre_tokenizers, trainers
from transformers import (
    Idefics3Config,
    Idefics3ForConditionalGeneration,
    Idefics3ImageProcessor,
    Idefics3Processor,
    PreTrainedTokenizerFast,
)

REAL = {"side": 512, "vocabulary": 49280, "vision": (768, 3072, 12, 12), "text": (960, 2560, 32, 15, 5), "spread": 0.02}
TINY = {"side": 128, "vocabulary": 640, "vision": (64, 128, 2, 2), "text": (128, 256, 2, 4, 2), "spread": 0.15}
"""Vision is width, MLP width, layers and heads; text has key-value heads too."""
TINY_256M = TINY | {"text": (144, 384, 2, 9, 3)}
"""SmolVLM-256M's nine heads and three key-value heads, at a quarter of its width."""

SPECIAL = ["<pad>", "<|im_start|>", "<end_of_utterance>", "<fake_token_around_image>", "<global-img>", "<image>"]
TEXT = (
    "User: A short image caption: Provide a one-sentence caption for the provided image.\nAssistant: A An Two man "
    "and a woman with the cake cakes of dog at party in garden named Paris photo says sign is on table, Christmas"
)
TEMPLATE = (
    "<|im_start|>User:<image>{{ messages[0]['content'][1]['text'] }}<end_of_utterance>\n"
    "{% if add_generation_prompt %}Assistant:{% endif %}"
)


def tokenizer(size):
    learned = Tokenizer(models.BPE())
    learned.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
    learned.decoder = decoders.ByteLevel()
    alphabet = pre_tokenizers.ByteLevel.alphabet()
    trainer = trainers.BpeTrainer(special_tokens=SPECIAL, initial_alphabet=alphabet, show_progress=False)
    learned.train_from_iterator([TEXT], trainer)
    state = json.loads(learned.to_str())
    vocabulary = state["model"]["vocab"]
    for letters in itertools.islice(itertools.product(string.ascii_lowercase, repeat=4), size - len(vocabulary)):
        vocabulary["\N{LATIN CAPITAL LETTER G WITH DOT ABOVE}" + "".join(letters)] = len(vocabulary)
    return Tokenizer.from_str(json.dumps(state))


def model(sizes):
    torch.manual_seed(0)
    names = ("hidden_size", "intermediate_size", "num_hidden_layers", "num_attention_heads", "num_key_value_heads")
    shared = {"initializer_range": sizes["spread"]}
    config = Idefics3Config(
        vision_config=dict(zip(names, sizes["vision"], strict=False), image_size=sizes["side"], patch_size=16) | shared,
        text_config=dict(zip(names, sizes["text"], strict=True), vocab_size=sizes["vocabulary"], model_type="llama")
        | shared,
        scale_factor=4,
        image_token_id=SPECIAL.index("<image>"),
        pad_token_id=0,
    )
    built = Idefics3ForConditionalGeneration(config).eval()
    built.generation_config.eos_token_id = SPECIAL.index("<end_of_utterance>")
    built.generation_config.pad_token_id = 0
    return built


def processor(sizes):
    side = sizes["side"]
    images = Idefics3ImageProcessor(size={"longest_edge": 4 * side}, max_image_size={"longest_edge": side})
    words = PreTrainedTokenizerFast(tokenizer_object=tokenizer(sizes["vocabulary"]), pad_token="<pad>")
    return Idefics3Processor(images, words, image_seq_len=(side // 64) ** 2, chat_template=TEMPLATE)
