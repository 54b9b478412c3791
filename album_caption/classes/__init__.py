"""The classes of album: the vote, the weights file, and building weights from a corpus."""
