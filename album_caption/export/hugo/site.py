"""The Hugo site that a folder is in, as far as its files show."""

import re
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

OLDEST_THEME_MODULE = (4, 9)
"""The oldest hugo-theme-gallery whose layouts are known to honour `hidden` and `publishResources`."""

_CONFIG_FILES = [f"{stem}.{ending}" for stem in ("hugo", "config") for ending in ("toml", "yaml", "yml", "json")]
_THEME_MODULE = re.compile(r"hugo-theme-gallery/v\d+ v(\d+)\.(\d+)")
_GALLERY_LAYOUTS = ("partials/gallery.html", "_partials/gallery.html")
_PAGE_LAYOUTS = ("_default/single.html", "single.html", "page.html")


@dataclass(frozen=True)
class HugoSite:
    content: Path

    @classmethod
    def around(cls, folder: Path) -> "HugoSite | None":
        folder = folder.resolve()
        for content in (folder, *folder.parents):
            if content.name == "content" and cls(content)._config_files:
                return cls(content)
        return None

    @cached_property
    def has_gallery_theme(self) -> bool:
        """Whether hugo-theme-gallery makes its pages, in a version that can leave out photos and originals.

        That theme also needs a Hugo that knows the `build` key, which older ones ignore.
        """
        root = self.content.parent
        for layout in (*_GALLERY_LAYOUTS, *_PAGE_LAYOUTS):
            if (root / "layouts" / layout).exists():
                return _can_withhold(root)
        config = "\n".join(map(_text_of, self._config_files))
        if any(theme.name in config and _can_withhold(theme) for theme in root.glob("themes/*")):
            return True
        version = _THEME_MODULE.search(_text_of(root / "go.mod"))
        if version and "hugo-theme-gallery" in config:
            return (int(version[1]), int(version[2])) >= OLDEST_THEME_MODULE
        return False

    @property
    def _config_files(self) -> list[Path]:
        root = self.content.parent
        files = [root / name for name in _CONFIG_FILES]
        return [path for path in (*files, *root.glob("config/_default/*")) if path.is_file()]


def _can_withhold(root: Path) -> bool:
    layout = "".join(_text_of(root / "layouts" / name) for name in _GALLERY_LAYOUTS)
    return "Params.hidden" in layout and "Params.build.publishResources" in layout


def _text_of(path: Path) -> str:
    with suppress(OSError):
        return path.read_text(errors="replace")
    return ""
