"""Playing the campaign: the same game, with its questions and its panel of levels."""

from functools import partial
from pathlib import Path

from pegenv.render.banner import Banner
from pegenv.render.window import menus
from pegenv.render.window.course import Campaign
from pegenv.render.window.hud import Command
from pegenv.render.window.playing import Adviser, Playing
from pegenv.render.window.progress import Preset, Progress
from pegenv.render.window.viewer import Viewer


class Campaigning(Playing):
    course: Campaign

    def __init__(
        self, viewer: Viewer, course: Campaign, adviser: Adviser, replays: Path | None = None
    ) -> None:
        super().__init__(viewer, course, adviser, replays)
        self._carry_on()

    def commands(self) -> list[Command]:
        return [Command("`", "levels", "jump to any level", self._toggle_levels), *super().commands()]

    def finish(self) -> None:
        self.course.finish(self.session.game)
        self._report_trouble()

    def restart(self) -> bool:
        dealt = super().restart()
        self._report_trouble()
        return dealt

    def _carry_on(self) -> None:
        """Ask what has yet to be chosen, or else get out of the way."""
        progress = self.course.progress
        self.viewer.stage.banner = progress.banner
        if progress.preset is None:
            self._ask_preset()
        elif progress.banner is None:
            self._ask_banner()
        else:
            self.viewer.panel = None
        self._report_trouble()

    def _ask_preset(self) -> None:
        self.viewer.panel = menus.preset_panel(self.course.progress, self._begin)

    def _ask_banner(self) -> None:
        self.viewer.panel = menus.banner_panel(self.course.progress, self._fly)

    def _toggle_levels(self) -> None:
        others = {"Banner": self._ask_banner, "New campaign": self._ask_preset}
        self.viewer.toggle(menus.level_panel(self.course.progress, self.course.number, self._jump, others))

    def _begin(self, preset: Preset) -> None:
        self.course.begin(preset)
        self.restart()
        self._carry_on()

    def _fly(self, banner: Banner) -> None:
        self.course.change(partial(Progress.under, banner=banner))
        self._carry_on()

    def _jump(self, level: int) -> None:
        self.course.jump(level)
        self.restart()
        self._carry_on()

    def _report_trouble(self) -> None:
        if self.course.trouble:
            self.viewer.say(self.course.trouble, lasting=True)
