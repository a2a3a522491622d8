"""Playing the campaign: the same game, with its questions and its panel of levels."""

from pegenv.levels.presets import Preset
from pegenv.render.banner import Banner
from pegenv.viewer import menus
from pegenv.viewer.hud import Command
from pegenv.viewer.play_mode import PlayMode
from pegenv.viewer.playlist import Campaign
from pegenv.viewer.progress import FolderProgress


class CampaignMode(PlayMode):
    playlist: Campaign

    def commands(self) -> list[Command]:
        return [Command("`", "levels", "jump to any level", self._toggle_levels), *super().commands()]

    def finish(self) -> None:
        if self.level == self.playlist.level:  # If that would not load, this is still the board before.
            self.playlist.finish(self.session.game)
        self._report_save_error()

    def _load(self) -> None:
        super()._load()
        self._ask_what_is_missing()

    def _ask_what_is_missing(self) -> None:
        """Ask what has yet to be chosen, unless that question is on the screen."""
        progress, free = self.playlist.progress, self.viewer.panel is None
        self.viewer.view.banner = progress.banner
        if free and progress.preset is None:
            self._ask_preset()
        elif free and progress.banner is None and not isinstance(progress, FolderProgress):
            self._ask_banner()
        self._report_save_error()

    def _ask_preset(self) -> None:
        self.viewer.panel = menus.preset_panel(self.playlist.progress, self._begin)

    def _ask_banner(self) -> None:
        self.viewer.panel = menus.banner_panel(self.playlist.progress, self._choose_banner)

    def _toggle_levels(self) -> None:
        others = {"Banner": self._ask_banner, "New campaign": self._ask_preset}
        self.viewer.toggle(menus.level_panel(self.playlist, self._jump, others))

    def _begin(self, preset: Preset) -> None:
        self.viewer.panel = None
        self.playlist.begin(preset)
        self.restart()

    def _choose_banner(self, banner: Banner) -> None:
        self.viewer.panel = None
        self.playlist.change(lambda progress: progress.with_banner(banner))
        self._ask_what_is_missing()

    def _jump(self, level: int) -> None:
        self.playlist.jump(level)
        self.restart()

    def _report_save_error(self) -> None:
        if self.playlist.save_error:
            self.viewer.say(self.playlist.save_error, lasting=True)
