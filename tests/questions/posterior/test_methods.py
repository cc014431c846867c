import json
from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import bnsym
from bnsym import trees
from bnsym.document import maths, numbers
from bnsym.document.blocks import Table
from bnsym.document.findings import Earlier
from bnsym.document.options import DETAILS, Options
from bnsym.errors import BnsymError
from bnsym.questions.probability import Posterior
from bnsym.session import Session
from tests.inference.test_posterior_rows import question
from tests.questions.posterior.test_posterior import BURGLARY, assert_true_as_displayed
from tests.reference import Joint, networks

DIAMOND = "T -> C, S; C, S -> E"
METHODS = "", "enumeration", "elimination"


def page(answer, **options):
    return " ".join(answer.to("text", width=300, **options).split())


def tables_of(answer):
    return [block for block in answer.working(Options()) if isinstance(block, Table)]


@settings(max_examples=60)
@given(networks(most=5), st.randoms(use_true_random=True))
def test_an_enumeration_is_true_line_by_line(network, rng):
    event, evidence, do = question(rng, network)
    answer, options = Posterior(network, event, evidence, do, method="enumeration"), Options(rng.choice(DETAILS))
    assert_true_as_displayed(answer, options)
    if not do:
        assert len(set(Joint(network).values_of_lines(answer.fields(options)["derivation"], rng))) == 1


@settings(max_examples=150)
@given(networks(most=5, zeros=True), st.randoms(use_true_random=True))
def test_every_method_and_level_takes_any_mix_of_numbers_and_open_entries(network, rng):
    for v in rng.sample(list(network.tables), min(rng.choice([0, 0, 1, 5]), len(network.tables))):
        del network.tables[v]
    try:
        answer = Posterior(network, *question(rng, network), method=rng.choice(METHODS))
    except BnsymError as error:
        assert "probability zero" in error.cause
        return
    options = Options(rng.choice(DETAILS))
    assert_true_as_displayed(answer, options)
    assert "= ≈" not in page(answer, detail=options.detail)
    if answer.verdict_needs(options) == "last table":
        assert any(isinstance(block, Table) for block in answer.working(options))


@pytest.mark.parametrize("asked", ["P(J)", "P(J | +B)", "P(J, M | do(+E))"])
@pytest.mark.parametrize("method", METHODS[1:])
def test_the_count_is_that_of_the_signs_on_the_page(asked, method):
    answer = bnsym.parse(BURGLARY).ask(f"{asked} by {method}")
    signs = [
        leaf
        for table in answer.working(Options("full"))
        if isinstance(table, Table)
        for leaf in trees.leaves([list(row) for row in table.rows])
    ]
    counts = json.loads(answer.to("json"))["answers"][0]["operations"]
    assert counts["multiplications"] == signs.count(maths.DOT.symbol)
    if method == "elimination":  # an enumeration's long totals are shown by their ends
        assert counts["additions"] == signs.count(maths.PLUS.symbol)


def test_the_counts_for_a_diamond():
    net = bnsym.parse(DIAMOND)
    assert "24 multiplications and 6 additions" in page(net.ask("P(T | +E) by enumeration"))
    assert "8 + 4 + 2 = 14 multiplications and 6 additions" in page(net.ask("P(T | +E) by elimination order C, S"))


def test_enumeration_sums_over_barren_nodes_too():
    assert len(tables_of(bnsym.parse(BURGLARY).ask("P(+B | +J) by enumeration"))[0].rows) == 16


def test_a_long_enumeration_is_cut_short_and_then_refused():
    def chain(n):
        links = (f"X{i} -> X{i + 1}; P(X{i + 1} | X{i}) = 0.9; P(X{i + 1} | ~X{i}) = 0.2" for i in range(n))
        return bnsym.parse(f"{'; '.join(links)}; P(X0) = 0.5").ask(f"P(+X0 | +X{n}) by enumeration")

    assert "248 more terms" in page(chain(8))
    with pytest.raises(BnsymError, match="this enumeration is too large"):
        chain(30)


def test_enumeration_takes_no_order():
    with pytest.raises(BnsymError, match="no order"):
        bnsym.parse(DIAMOND).ask("P(T | +E) by enumeration order C")


def test_elimination_without_numbers_is_a_table_of_factors():
    answer = bnsym.parse(DIAMOND).ask("P(T | +E) order C, S")
    text = page(answer)
    assert "Join on C ψ₁(t, c, s) = P(c | t) P(+e | c, s) 8 P(c, +e | t, s)" in text
    assert "Sum out C f₁(t, s) = ∑_c ψ₁(t, c, s) 4 P(+e | t, s)" in text
    assert "Eliminating C leaves P(t), P(s | t), f₁(t, s)." in text
    assert "ψ₁ equals P(c, +e | t, s) by the product rule, since C ⫫ S | T and E ⫫ T | C, S." in text
    assert "= P(t) ∑_s P(s | t) ∑_c P(c | t) P(+e | c, s)" in text
    assert "No new factor is larger than ψ₁, which has 8 entries." in text  # as many as enumeration's terms
    assert "C f₁(t, s) = ∑_c P(c | t) P(+e | c, s) 4 P(t), P(s | t), f₁(t, s)" in page(answer, detail="brief")
    assert "θ" not in text
    assert "θ" in page(answer, detail="full")
    assert "θ_T" in answer.to("json")


def test_a_named_product_reads_back():
    session = Session()
    *_, claim = session.run(f"{DIAMOND}; P(T | +E) order C, S; ψ₁(t, c, s) = P(c, +e | t, s)?")
    assert claim


@pytest.mark.parametrize(("other_row", "is_said"), [("0.2", False), ("0", True), ("q", True)])
def test_evidence_is_assumed_possible_only_where_the_numbers_leave_it_open(other_row, is_said):
    net = bnsym.parse(f"A -> B; P(A) = 0.3; P(B | A) = p; P(B | ~A) = {other_row}")
    assert ("wherever" in page(net.ask("P(+A | +B)"))) is is_said


def test_a_key_with_no_theta_in_it_explains_none():
    session = Session()
    session.run(f'title "Key"; {DIAMOND}; P(T | +E); P(C | +E)')
    assert "θ" not in session.sheet().to("text", Options())


@pytest.mark.parametrize("detail", DETAILS)
def test_a_forgotten_entry_is_named(detail):
    net = bnsym.parse(BURGLARY.replace("P(A | ~B, E) = 0.29; ", ""))
    assert "P(+a | −b, +e) is not given" in page(net.ask("P(+B | +J, +M)"), detail=detail)
    assert "is not given" not in page(net.ask("P(+J | +B)"), detail=detail)


def test_a_small_posterior_is_one_line_when_brief():
    answer = bnsym.parse("A -> B; P(A) = 0.2; P(B | A) = 0.9; P(B | ~A) = 0.1").ask("P(+A | +B)")
    assert list(answer.working(Options("brief"))) == []
    assert "0.2 · 0.9 + 0.8 · 0.1" in page(answer, detail="brief")


def test_a_posterior_that_is_known_is_cited():
    net = bnsym.parse(BURGLARY)
    options = Options(earlier=tuple(Earlier("(a)", found) for found in net.ask("P(B | +J, +M)").findings(Options())))
    assert list(net.ask("P(~B | +M, +J)").working(options)) == []
    assert "(a)" in net.ask("P(~B | +M, +J)").verdict(options)
    for other in ("P(+B | +J)", "P(+B | +J, +M) by elimination", "P(+B | +J, do(+M))"):
        assert list(net.ask(other).working(options))
    assert list(net.ask("P(+B | +J, +M)").working(options._replace(detail="full")))


@pytest.mark.parametrize(
    ("value", "shown"),
    [("9/13", "9 13 ≈ 0.6923"), ("3/8", "3 8 = 0.375"), ("0.327", "0.327"), ("12345/54322", "≈ 0.2273"), ("1", "1")],
)
def test_a_fraction_is_shown_only_if_it_is_worth_reading(value, shown):
    assert " ".join(trees.leaves(numbers.result(Fraction(value), 4))) == shown
