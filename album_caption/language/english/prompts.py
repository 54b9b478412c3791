"""What the captioner is asked."""

DRAFT_PROMPT = "A short image caption:"
# Asked in different words, the model keeps what it sees and varies what it guesses.
PROMPTS = (
    ("A short image caption for this photo from {occasion}:", "A short image caption:"),
    ("Describe this photo from {occasion} in one sentence.", "Describe this photo in one sentence."),
    (
        "This photo was taken during {occasion}. Provide a one-sentence caption for the provided image.",
        "Provide a one-sentence caption for the provided image.",
    ),
)
"""Each with the occasion, and without it."""
