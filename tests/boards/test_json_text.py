"""JSON text is patched, not laid out anew."""

import json

from hypothesis import given, settings
from hypothesis import strategies as st

from pegenv.boards.json_text import patched

VALUES = st.recursive(
    st.none() | st.integers(2, 4) | st.text('a"]}, :', max_size=3),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from("ab"), inner),
    max_leaves=8,
)


@settings(derandomize=True, deadline=None, max_examples=100)
@given(VALUES, VALUES, st.sampled_from([None, 1]))
def test_patched_text_reads_as_the_new_value(old, new, indent):
    assert json.loads(patched(json.dumps([old], indent=indent), [new])) == [new]


def test_what_stays_is_spelt_as_before():
    text = '{ "a" :1.50,\n\t"b":[ {"c":1} ] }\n'
    new = {"a": 1.5, "b": [{"c": 2, "d": 3}, 4]}
    assert patched(text, new) == '{ "a" :1.50,\n\t"b":[ {"c":2, "d": 3}, 4 ] }\n'
