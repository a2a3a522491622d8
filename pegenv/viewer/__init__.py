"""The application behind `play`, `watch` and `replay`. Sessions, playlists and progress need no pygame."""
