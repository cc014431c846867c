"""Inputs far above the usual size: each is answered rightly, or refused before the work is done."""

import itertools
import operator
import random
import re
from fractions import Fraction

import pytest
import sympy
from flint import fmpz_poly

import bnsym
from bnsym import limits
from bnsym.inference import table_plan
from bnsym.inference.posterior import Inference
from bnsym.limits import LimitError
from bnsym.model.tables import user_symbols
from bnsym.polynomials import roots
from bnsym.session import Session
from bnsym.terms import formulas


def chain(n):
    return "\n".join(f"X{i} -> X{i + 1}" for i in range(n))


def polynomials():
    rng, x = random.Random(0), fmpz_poly([0, 1])
    yield x**12 - 2 * (1000 * x - 1) ** 2  # two roots that agree to 15 digits
    yield (x**2 - 2) * (10**30 * x**2 - 3) * (x**2 - 10**41)
    for _ in range(40):
        yield fmpz_poly([rng.randint(-(10 ** rng.randint(1, 9)), 99) for _ in range(rng.randint(2, 8))] + [7])


def test_real_roots_are_sympys():
    for polynomial in polynomials():
        peer = sympy.Poly(list(map(int, polynomial.coeffs()))[::-1], sympy.Symbol("x"))
        found = [roots.bounds(root, 100) for root in roots.real_roots([polynomial])]
        assert len(found) == peer.count_roots()
        assert found == sorted(found)
        for low, high in found:
            assert high - low <= abs(low) / 2**100
            assert peer.count_roots(sympy.Rational(low), sympy.Rational(high)) == 1


def test_a_comparison_of_high_powers_finds_where_they_cross():
    answer = bnsym.parse("node A, B; P(A) = p^390; P(B) = (1-p)^389/3").ask("compare P(+A), P(+B)")
    assert "0.4997" in str(answer)  # 390 ln p = 389 ln (1 − p) − ln 3


@pytest.mark.parametrize(
    "question", ["solve P(+X0 | +X15) = 1/2 for p", "sensitivity P(+X0 | +X15)", "compare P(+X0 | +X15), P(+X1 | +X15)"]
)
def test_a_formula_too_large_to_take_apart_is_refused(question):
    with pytest.raises(LimitError, match="terms times symbols"):
        bnsym.parse(chain(15) + "\nP(X0) = p").ask(question).to("json")


def test_the_slip_in_a_long_sum_is_named():
    hidden = ", ".join(f"X{i}" for i in range(1, 8))
    product = " ".join(f"P(X{i + 1} | X{i})" for i in range(8) if i != 3)
    answer = bnsym.parse(chain(8)).ask(f"check P(X8 | X0) = sum[{hidden}] {product} P(X3 | X4)")
    assert "P(x₄)/P(x₃)" in str(answer)


def test_what_ifs_share_what_they_do_not_change_and_leave_earlier_answers_true():
    session = Session()
    session.run("A -> B; P(A) = 0.5; P(B | A) = 0.2; P(B | ~A) = 0.4; P(+B)")
    session.run("P(A) = 0.1; P(+B); P(A) = q; P(+B); A -> C; B -> C; P(+B); remove A -> C; joint")
    first, second, third, fourth, fifth = (answer.network for answer in session.sheet().answers)
    assert first.tables["B"] is third.tables["B"] and first.model is third.model
    assert [n.tables["A"][()][0] for n in (first, second)] == [Fraction(1, 2), Fraction(1, 10)]
    assert [len(user_symbols(n)) for n in (first, second, third, fourth)] == [0, 0, 1, 1]
    assert [n.dag.edges for n in (third, fifth)] == [[("A", "B")], [("A", "B"), ("B", "C")]]
    assert fourth.parents["C"] == ["A", "B"] and "C" not in third.model.states


def test_long_coefficients_count_against_factoring():
    net = bnsym.parse("node A, B; P(A) = (0.123456789123456789123456789*p + 0.1)^399; P(B) = (1-p)^389/3")
    with pytest.raises(LimitError, match="bits to work through"):
        net.ask("compare P(+A), P(+B)")


def test_a_long_equation_for_a_root_is_left_to_the_json():
    steps = (f"P(X{i + 1} | X{i}) = r; P(X{i + 1} | ~X{i}) = q" for i in range(70))
    answer = bnsym.parse("\n".join([chain(70), *steps, "P(X0) = p"])).ask("solve P(+X0 | +X70) = 1/2 for r")
    assert "degree 70" in repr(answer)
    assert "r**70" in answer.to("json")


def test_a_factorization_of_any_length_is_proved_and_one_wrong_factor_is_seen():
    net, names = bnsym.parse(chain(200)), [f"X{i}" for i in range(201)]
    product = " ".join(f"P(X{i + 1} | X{i})" for i in range(200))
    joint, marginal = f"P({', '.join(names)})", f"sum[{', '.join(names[:150])}] {product.partition(' P(X151')[0]}"
    for claim in f"check {joint} = {product} P(X0)", f"{marginal} P(X0) = P(X150)?":
        answer = net.ask(claim)
        assert answer and '"proved"' in answer.to("json") and "factorization" in str(answer)
    assert not net.ask(f"check {joint} = P(X1) {product}")


@pytest.mark.parametrize(
    "sheet", [chain(200_000), "\n".join(f"node A{i}_1, ..., A{i}_1000" for i in range(201))], ids=len
)
def test_too_many_nodes_are_refused_before_the_sheet_is_read_to_its_end(sheet):
    with pytest.raises(LimitError, match="nodes, and the limit is 200,000"):
        bnsym.parse(sheet + "\n)")


def test_many_observations_all_count_but_are_not_each_explained():
    def remarks(count):
        session = Session(interactive=True)
        items = session.run(chain(count) + "".join(f"\nobserve X{i}" for i in range(count)))
        assert len(session.observed) == len(items) == count
        return " ".join(item.text for item in items)

    assert "Now independent" not in remarks(101) and "made or broken" not in remarks(101)
    assert "made or broken" in remarks(100)
    with pytest.raises(LimitError, match=r"3002:1: .* 3,001 statements of evidence"):
        Session().run("A -> B" + "\nobserve A" * 3001)


def test_a_graph_counts_against_the_limit_only_when_it_has_changed(monkeypatch):
    monkeypatch.setattr(limits, "GRAPHS", limits.GRAPHS._replace(most=100))
    Session().run(chain(39) + "".join(f"\nP(X0) = 0.{i}; parents X1" for i in range(1, 9)))
    with pytest.raises(LimitError, match="120 nodes in the graphs"):
        Session().run(chain(39) + "".join(f"\nX0 -> X{i}; parents X1" for i in range(2, 9)))


def test_of_many_networks_the_latest_of_each_name_is_meant():
    sheet = "".join(f"network N{i % 1000}\n{'A -> B' if i < 1000 else 'node A, B'}\n" for i in range(1500))
    answers = Session().run(sheet + "network Last; B -> A; equivalent N499; equivalent N500")
    assert list(map(bool, answers)) == [False, True]


def test_the_cases_of_a_proof_for_every_size_share_one_bound(monkeypatch):
    monkeypatch.setattr(limits, "CASE_WORK", limits.CASE_WORK._replace(most=100_000))
    rules = [f"X[t-{k}] -> X[t] for t in {k + 1}..n" for k in range(1, 21)]
    assert "X" in str(bnsym.parse("\n".join(rules[:2])).ask("blanket X[t]"))
    with pytest.raises(LimitError, match="100,000 steps of the kernel"):
        bnsym.parse("\n".join(rules)).ask("blanket X[t]")


def test_a_far_member_is_asked_about_without_drawing_those_before_it():
    net = bnsym.parse("H[t-1] -> H[t] for t in 2..n; H[t] -> V[t] for t in 1..n")
    assert "9999999" in net.ask("P(H[10000000] | H[1])").to("latex")


def test_a_very_long_number_has_all_its_digits():
    assert formulas.digits(-(10**70_000) + 1) == "-" + "9" * 70_000


def numbers_for_chain(n):
    return "\n".join(["P(X0) = 0.3", *(f"P(X{i + 1} | X{i}) = 0.97; P(X{i + 1} | ~X{i}) = 0.011" for i in range(n))])


@pytest.mark.parametrize(
    "question",
    [
        "X1 _|_ X60",
        "X1 _|_ X60 | +X0",
        "compare P(+X0 | +X60), P(+X1 | +X60)",
        "sample P(+X0 | +X60) by weighting with 20 samples seed 1",
    ],
)
def test_a_page_has_the_same_digits_without_the_integers(question, monkeypatch):
    def answer():
        return bnsym.parse(chain(60) + "\n" + numbers_for_chain(60)).ask(question)

    page, record = str(answer()), answer().to("json")
    monkeypatch.setattr(table_plan, "_QUICK", -1)
    assert answer().to("json") == record
    monkeypatch.delattr(Inference, "_exact_shares")
    assert str(answer()) == page and re.search(r"0\.\d{4}", page)


def grid(n, entry):
    lines = ["node X0_0"]
    for i, j in itertools.product(range(n), repeat=2):
        parents = [f"X{a}_{b}" for a, b in ((i - 1, j), (i, j - 1)) if min(a, b) >= 0]
        lines += [f"{parent} -> X{i}_{j}" for parent in parents]
        for k, signs in enumerate(itertools.product("+~", repeat=len(parents)), 1):
            row = ", ".join(map(operator.add, signs, parents))
            lines.append(f"P(X{i}_{j}{row and ' | '}{row}) = 0.{k}{entry}")
    return "\n".join(lines)


def test_the_length_of_the_entries_counts_against_an_exact_fraction_and_not_against_a_page():
    short, long = (bnsym.parse(grid(12, entry)) for entry in ("1", "1" * 990))
    assert float(short.ask("P(+X11_11)").value) == pytest.approx(float(short.ask("P(+X11_11)")))
    for question in "P(+X11_11)", "marginals | +X11_11", "sensitivity P(+X11_11)":
        answer = long.ask(question)
        assert re.search(r"0\.\d{4}", str(answer))
        with pytest.raises(LimitError, match="as an exact fraction is too large"):
            answer.to("json")
    with pytest.raises(LimitError, match="as an exact fraction is too large"):
        long.ask("likeliest | +X11_11")


def test_a_claim_about_an_undirected_grid_is_refused_unless_its_conditions_cut_it_down():
    lines = (f"X{i}_{j} -- X{i}_{j + 1}; X{j}_{i} -- X{j + 1}_{i}" for i in range(15) for j in range(14))
    net = bnsym.parse("\n".join(lines))
    assert not net.ask("P(X0_0 | X0_1, X1_0) = 2 P(X0_0 | X0_1, X1_0, X9_9)?")
    with pytest.raises(LimitError, match="table entries to work through"):
        net.ask("check P(X14_14 | X0_0) = sum[X7_0] P(X14_14 | X7_0) P(X7_0)")
