"""A photo's pixels as the object detector takes them."""

import numpy as np
from PIL import Image

from album_caption.photo import Photo
from album_caption.photos.media import read_photo_frames

PIXELS = 480 * 640
"""Each frame is scaled to about this many."""
VIDEO_FRAMES = 5
STRIDE = 32
"""The backbone's. Sizes are whole steps of it, since the CPU's kernels are compiled anew for each size."""


def preprocess(photo: Photo) -> list[np.ndarray]:
    images = read_photo_frames(photo, 480, VIDEO_FRAMES)
    aspect = float(np.clip(images[0].width / images[0].height, 1 / 4, 4))
    width = STRIDE * round((PIXELS * aspect) ** 0.5 / STRIDE)
    height = STRIDE * round((PIXELS / aspect) ** 0.5 / STRIDE)
    return [np.asarray(image.resize((width, height), Image.Resampling.BILINEAR)) for image in images]
