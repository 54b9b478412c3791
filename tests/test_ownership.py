"""The one rule for which files we may replace."""

import pytest

from album_caption import AlbumCaptionError, ownership

KINDS = {
    "marked": (ownership.marked(b"Our"), lambda path: path.write_bytes(b"Our words")),
    "signed": (ownership.signed, lambda path: path.write_bytes(ownership.sign(f"Our {ownership.BLANK}".encode()))),
    "stamped": (ownership.stamped, lambda path: ownership.write_stamped(path, b"Our words")),
}


@pytest.mark.parametrize(("proof", "write"), KINDS.values(), ids=KINDS)
def test_a_file_is_ours_until_a_person_changes_it(tmp_path, proof, write):
    path = tmp_path / "file"
    assert (ownership.is_ours(path, proof), ownership.may_write(path, proof)) == (False, True)
    write(path)
    assert (ownership.is_ours(path, proof), ownership.may_write(path, proof)) == (True, True)
    path.write_bytes(path.read_bytes().replace(b"Our", b"My"))
    with pytest.raises(AlbumCaptionError, match="is not a page, so it is kept"):
        ownership.check_target(path, proof, "page")


@pytest.mark.parametrize("proof", [proof for proof, _ in KINDS.values()], ids=KINDS)
def test_a_folder_an_empty_file_and_a_broken_link_are_not_ours(tmp_path, proof):
    (tmp_path / "folder").mkdir()
    (tmp_path / "empty").touch()
    (tmp_path / "link").symlink_to("nowhere")
    assert not any(ownership.may_write(path, proof) for path in tmp_path.iterdir())
