"""The rules as compiled code: integers and records, no Python objects. `docs/rules.md` specifies them."""
