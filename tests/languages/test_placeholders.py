import time

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from xlgen.languages.placeholders import find_placeholders, keeps_placeholders, mask

PLACEHOLDERS = r"""
    %s %d %zu %lld %.*s %1$s %2$.*3$f %-10s %05.2f %'d %<PRIu64> %08<PRIx32> %% %m %@ %Y %(count)d %(name)-8s %r
    %1 %L2 %n %PRODUCTNAME %PATH% {} {0} {name!r:>10} {0:{1}} {{user}} ${HOME} %{count} $(ARG1) $HOME <b> </b> <br/> <0>
    &amp; &#10; --force --dry-run --color=auto -v https://example.org/a_(b)?c=%20#d www.example.org me@example.org \n
""".split()  # noqa: SIM905


@pytest.mark.parametrize("placeholder", [*PLACEHOLDERS, '<a href="x y" id=z>', "{{ user.name }}", "% d", "% 5.2f"])
def test_a_placeholder_is_found_whole(placeholder):
    for text in ("{}", "Open {} now", "See {}.", "the file ({}), then"):
        assert find_placeholders(text.format(placeholder)) == [placeholder]


@pytest.mark.parametrize(
    "text",
    ["50% discount", "100%cotton", "10%-off", "a < b > c", "e-mail", "wait--what", "R&D", "$5", "US$", "<no name>",
     "pre- and post-war", "vitamin - A", "% d'acqua", "% di grassi", "5 % f", r"C:\temp\new"],
)  # fmt: skip
def test_prose_holds_none(text):
    assert find_placeholders(text) == []


@settings(derandomize=True, deadline=None)
@given(st.lists(st.sampled_from([*PLACEHOLDERS, " ", "file", "\ue000", "\ue001"]) | st.text(max_size=3)).map("".join))
def test_masks_are_reversible(text):
    masked = mask(text)
    assert masked.restore(masked.text) == text
    assert masked.placeholders == find_placeholders(text)


@pytest.mark.parametrize(
    ("source", "translation", "is_kept"),
    [
        ("%s of %d", "%s di %d", True),
        ("%s of %d", "%d di %s", False),
        ("%1$s of %2$d", "%2$d di %1$s", True),
        ("%1 of {b} %(c)s", "%(c)s {b} di %1", True),
        ("%s", "%S", False),
        ("%s %s", "%s", False),
        ("file", "file %s", False),
        ("<b>red</b> wine", "vino </b>rosso<b>", False),
    ],
)
def test_a_translation_is_checked(source, translation, is_kept):
    assert keeps_placeholders(source, translation) == is_kept


@pytest.mark.parametrize("piece", ["{", "{a", "%0", "<a b=c ", "a.", "-", "%(", "http://("])
def test_a_long_line_is_read_quickly(piece):
    start = time.process_time()
    find_placeholders("%s " + piece * 20_000)
    assert time.process_time() - start < 1
