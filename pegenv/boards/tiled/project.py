"""The classes and enums of a map's Tiled project. A map holds only the members that were changed."""

import json
import os
from contextlib import suppress
from pathlib import Path

from pegenv.boards.tiled.elements import XML_SUFFIXES, CustomType, ProjectFile, Property, read_file
from pegenv.support.errors import UserError, quote
from pegenv.support.reading import read_text
from pegenv.support.tables import validate


class Project:
    """The nearest that lies in a folder, or lies above it and lists it. There may be none."""

    def __init__(self, folder: Path | None = None) -> None:
        self.files: list[Path] = []
        self._types: dict[Path, dict[tuple[str, str], CustomType]] = {}
        if folder is None:
            return
        folder = Path(os.path.realpath(folder))
        for above in (folder, *folder.parents):
            for path in _projects_in(above):
                project = validate(ProjectFile, read_file(path), path)
                listed = (Path(os.path.normpath(above / each)) for each in project.folders or ["."])
                if above == folder or any(map(folder.is_relative_to, listed)):
                    self._add(path, project)
            if self._types:
                return

    def find(self, use: str, name: str) -> CustomType | None:
        """The type of that name for an `object`, a `layer`, a `property` and so on."""
        found = {path: types[use, name] for path, types in self._types.items() if (use, name) in types}
        first = next(iter(found.values()), None)
        if any(each != first for each in found.values()):
            raise UserError(f"the projects {' and '.join(map(str, found))} differ on {quote(name)}; keep one")
        return first

    def members(self, use: str, name: str) -> list[Property]:
        return found.members if (found := self.find(use, name)) else []

    def _add(self, path: Path, project: ProjectFile) -> None:
        self.files.append(path)
        types = [each if each.type != "enum" else _used_as(each, "property") for each in project.types]
        if project.object_types and os.path.isfile(old := path.parent / project.object_types):  # noqa: PTH113
            self.files.append(old)
            for each in _object_types(old):  # As in Tiled, each replaces the whole of a like-named class.
                types = [kept for kept in types if kept.name != each.name or not kept.uses & each.uses]
                types.append(each)
        self._types[path] = {(use, each.name): each for each in types for use in each.uses}


def _projects_in(folder: Path) -> list[Path]:
    with suppress(OSError):
        return sorted(path for path in folder.glob("[!.]*.tiled-project") if path.is_file())
    return []


def _object_types(path: Path) -> list[CustomType]:
    """The classes of objects and tiles, as Tiled kept them until 1.9."""
    if path.suffix.lower() in XML_SUFFIXES:
        table = read_file(path)
    else:
        try:
            table = {"propertyTypes": json.loads(read_text(path))}
        except (json.JSONDecodeError, RecursionError) as error:
            raise UserError(f"{path}: not valid JSON: {error}") from None
    return [_used_as(each, "object", "tile") for each in validate(ProjectFile, table, path).types]


def _used_as(custom: CustomType, *uses: str) -> CustomType:
    return custom.model_copy(update={"uses": set(uses)})
