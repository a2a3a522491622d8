"""Playing the campaign: the same game, with its questions and its panel of levels."""

from functools import partial
from pathlib import Path

from pegenv.levels.presets import Preset
from pegenv.render.banner import Banner
from pegenv.viewer import menus
from pegenv.viewer.app import Viewer
from pegenv.viewer.hud import Command
from pegenv.viewer.play_mode import Adviser, PlayMode
from pegenv.viewer.playlist import Campaign
from pegenv.viewer.progress import FolderProgress, Progress


class CampaignMode(PlayMode):
    playlist: Campaign

    def __init__(
        self, viewer: Viewer, playlist: Campaign, adviser: Adviser, replays: Path | None = None, seed: int = 0
    ) -> None:
        super().__init__(viewer, playlist, adviser, replays, seed)
        self._ask_what_is_missing()

    def commands(self) -> list[Command]:
        return [Command("`", "levels", "jump to any level", self._toggle_levels), *super().commands()]

    def finish(self) -> None:
        if self.level == self.playlist.level:  # If that would not load, this is still the board before.
            self.playlist.finish(self.session.game)
        self._report_save_error()

    def restart(self) -> bool:
        loaded = super().restart()
        self._report_save_error()
        return loaded

    def _ask_what_is_missing(self) -> None:
        """Ask what has yet to be chosen, or else get out of the way."""
        progress = self.playlist.progress
        self.viewer.view.banner = progress.banner
        if progress.preset is None:
            self._ask_preset()
        elif progress.banner is None and not isinstance(progress, FolderProgress):
            self._ask_banner()
        else:
            self.viewer.panel = None
        self._report_save_error()

    def _ask_preset(self) -> None:
        self.viewer.panel = menus.preset_panel(self.playlist.progress, self._begin)

    def _ask_banner(self) -> None:
        self.viewer.panel = menus.banner_panel(self.playlist.progress, self._choose_banner)

    def _toggle_levels(self) -> None:
        others = {"Banner": self._ask_banner, "New campaign": self._ask_preset}
        self.viewer.toggle(menus.level_panel(self.playlist, self._jump, others))

    def _begin(self, preset: Preset) -> None:
        self.playlist.begin(preset)
        self.restart()
        self._ask_what_is_missing()

    def _choose_banner(self, banner: Banner) -> None:
        self.playlist.change(partial(Progress.with_banner, banner=banner))
        self._ask_what_is_missing()

    def _jump(self, level: int) -> None:
        self.playlist.jump(level)
        self.restart()
        self._ask_what_is_missing()

    def _report_save_error(self) -> None:
        if self.playlist.save_error:
            self.viewer.say(self.playlist.save_error, lasting=True)
