"""The rules as compiled code: integers and records, no Python objects. `docs/rules.md` is the specification."""
