"""The pretrained models. torch is imported only when one of them has to run."""
