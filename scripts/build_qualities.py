"""Build resources/qualities.npz: `python scripts/build_qualities.py CORPUS`.

It fits a logistic regression that tells upright photos from copies turned on their side, and prints its accuracy on
photos that it was not fitted to. It also embeds the prompts for the three kinds of light.
"""

import sys
import tempfile
from pathlib import Path

import numpy as np
from PIL import Image
from sklearn.linear_model import LogisticRegression

import album_caption
from album_caption.models.protocol import text_vectors
from album_caption.options import MachineOptions
from album_caption.subjects.qualities import PROBES
from album_caption.vectors import unit

PHOTOS = 200
LIGHTS = (
    ("outdoors in daylight", "outside on a sunny day", "outside on a cloudy day"),
    ("outdoors at night", "outside in the dark", "a city at night"),
    ("indoors", "inside a room", "indoors, taken with a flash"),
)


def embed(files, models):
    return np.array([result.vector for result in models.embed_photos(list(album_caption.inspect(files)))], np.float32)


def main(corpus):
    models = album_caption.Session().models(MachineOptions())
    files = sorted(corpus.glob("*/*.jpg"))
    files = [files[number * len(files) // PHOTOS] for number in range(PHOTOS)]
    with tempfile.TemporaryDirectory() as folder:
        for number, file in enumerate(files):
            Image.open(file).rotate(90 if number % 2 else -90, expand=True).save(f"{folder}/{number:04}.jpg")
        vectors = np.stack([embed(files, models), embed(folder, models)], 1)
    labels = np.tile([0, 1], (PHOTOS, 1))

    def fit(rows):
        return LogisticRegression(C=100).fit(vectors[rows].reshape(-1, vectors.shape[2]), labels[rows].ravel())

    is_held_out = np.arange(PHOTOS) % 5 == 0
    print("held out:", fit(~is_held_out).score(np.concatenate(vectors[is_held_out]), labels[is_held_out].ravel()))
    probe = fit(slice(None))
    lights = [text_vectors([f"a photo taken {prompt}" for prompt in prompts], models).mean(0) for prompts in LIGHTS]
    np.savez(PROBES, sideways=probe.coef_[0], sideways_bias=probe.intercept_, lights=unit(np.array(lights)))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
