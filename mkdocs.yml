site_name: pegenv
site_description: A fast, exact Peggle-like environment for reinforcement learning
site_dir: build/site
use_directory_urls: false  # So that the pages also open from the disk.
strict: true
hooks: [scripts/site_hooks.py]
watch: [README.md, CONTRIBUTING.md, CHANGELOG.md, pegenv, agents]

validation:
  omitted_files: warn
  absolute_links: warn
  unrecognized_links: warn
  anchors: warn

theme:
  name: readthedocs
  highlightjs: false  # It would come from another host. Pygments colours the code instead.
  navigation_depth: 3
extra_css: [code.css, docs/site.css]

markdown_extensions:
  - pymdownx.highlight
  - pymdownx.superfences
  - toc: { permalink: true, toc_depth: 3 }

plugins:
  - search
  - mkdocstrings:
      handlers:
        python:
          paths: [.]
          options:
            heading_level: 3
            show_root_heading: true
            show_root_full_path: false
            show_source: false
            show_bases: false
            show_labels: false
            members_order: source
            filters: ["!^_"]
            merge_init_into_class: true
            separate_signature: true
            show_signature_annotations: true
            signature_crossrefs: true
            docstring_section_style: list
            docstring_options: { warn_missing_types: false, warn_unknown_params: false, returns_multiple_items: false, returns_named_value: false }

nav:
  - Home: README.md
  - Guides:
      - Installing: docs/install.md
      - Tutorial: docs/tutorial.md
      - Training: docs/training.md
      - Evaluating agents: docs/evaluating.md
      - Extending the environments: docs/extending.md
      - Other libraries: docs/integrations.md
      - Rating and tuning: docs/difficulty.md
      - Drawing in Tiled: docs/tiled.md
      - Playing, pictures and replays: docs/playing.md
  - Reference:
      - Environments: docs/environment.md
      - Board files: docs/boards.md
      - Generated levels: docs/levels.md
      - One game: docs/game.md
      - Built-in agents: docs/agents.md
      - The benchmark: docs/benchmark.md
      - The rules: docs/rules.md
      - Exactness: docs/exactness.md
      - Performance: docs/performance.md
      - Python API: docs/api.md
      - Glossary: docs/glossary.md
  - Project:
      - Contributing: CONTRIBUTING.md
      - Architecture: docs/architecture.md
      - Changelog: CHANGELOG.md
