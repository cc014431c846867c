"""Applies the statements that build or change a network."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from functools import cached_property

from bnsym import limits
from bnsym.errors import BnsymError, listed
from bnsym.kernel.evaluation import states_of
from bnsym.kernel.terms import Symbol, Term, Value
from bnsym.language import compact_tables, joint_entries, potentials, resolve, rows
from bnsym.language import statements as s
from bnsym.language.writer import entry_text, value_text
from bnsym.model import confounders
from bnsym.model.network import Entry, Key, Network, SharedTable
from bnsym.terms.formulas import symbols_in
from bnsym.terms.shapes import replaced

_WIDEST_FIGURE = 1000  # centimetres from the origin


class Editor:
    """Edits a copy of a network. It lasts until the next question, and within that time no entry is given twice."""

    def __init__(self, network: Network) -> None:
        self.network = network.copy()
        self.forced: dict[Symbol, Fraction] = {}  # the symbols that some row leaves only one value
        self.look_alikes: list[tuple[str, str]] = []  # each new node, with an older one that differs only in case
        self._given: dict[tuple[str, Key], set[int]] = {}  # for each row, the states that this editor has set
        self._known: dict[tuple[str, Key], Fraction] = {}  # and the sum of its numbers, so that none is added twice
        self._joint_keys: set[Key] = set()  # the entries of a joint table that this editor has set
        self._valued: set[str] = set()  # the potentials whose values this editor has set

    def copy(self) -> Editor:
        twin = Editor(self.network)
        twin._given = {row: set(states) for row, states in self._given.items()}
        twin._known, twin.forced = dict(self._known), dict(self.forced)
        twin._valued, twin._joint_keys = set(self._valued), set(self._joint_keys)
        return twin

    def forget_entries(self) -> None:
        """From here on, any entry may be given again."""
        self._given, self._known, self._joint_keys = {}, {}, set()

    def apply(self, edit: s.TypedEdit) -> list[str]:
        """Returns the nodes whose tables had to be dropped."""
        network, dropped = self.network, []
        if network.joint:
            joint_entries.require_fitting(network, edit)
        match edit:
            case s.AddGraph(nodes, edges, confounded):
                for v in nodes:
                    self._add_node(self._named(v))
                dropped = [v for a, b in edges for v in network.add_edge(self._named(a), self._named(b))]
                dropped += [v for pair in confounded for v in confounders.add(network, *map(self._named, pair))]
                for a, b in edit.lines:
                    network.add_line(self._named(a), self._named(b))
            case s.SetPotential(name, scope, values):
                self._set_potential(name, scope, values)
            case s.Remove(s.AddGraph(lines=lines, edges=(), confounded=())) if lines:
                for a, b in lines:
                    network.remove_line(network.node(a), network.node(b))
            case s.Remove(s.AddGraph(nodes, (), ())) if network.declared_potentials.keys() >= set(nodes):
                for name in dict.fromkeys(nodes):
                    network.remove_potential(name)
            case s.Remove(s.AddGraph(nodes, (), ())):
                dropped = [u for v in resolve.node_sets(network, nodes)[0] for u in network.remove_node(v)]
            case s.Remove(s.AddGraph(_, edges, confounded)):
                dropped = [v for a, b in edges for v in network.remove_edge(network.node(a), network.node(b))]
                dropped += [v for a, b in confounded for v in network.remove_node(self._confounder(a, b))]
            case s.Hidden(nodes):
                for v in nodes:
                    network.hide(network.node(v))
            case s.Reveal(nodes):
                for v in resolve.node_sets(network, nodes)[0]:
                    network.reveal(v)
            case s.SetStates(node, states):
                dropped = network.set_states(network.node(node), states)
            case s.SetLabel(node, label):
                network.set_label(network.node(node), label)
            case s.SetPosition(node, x, y):
                network.positions[network.node(node)] = _coordinate(x), _coordinate(y)
            case s.SetEntry():
                self.enter(edit)
            case s.SetNoisyOr():
                compact_tables.set_noisy_or(network, edit)
            case s.SetLogical():
                compact_tables.define(network, edit)
        return dropped

    def _set_potential(self, name: str, scope: s.Names, values: Sequence[s.Expression]) -> None:
        for v in scope:
            self._add_node(self._named(v))
        potential = potentials.checked(self.network, name, scope, values)
        self.network.set_potential(name, potential)
        if potential.values and name in self._valued:
            raise BnsymError(f"{name} is given twice", "To try other values, ask a question first.", about=name)
        if potential.values:
            self._valued.add(name)

    @cached_property
    def _folded(self) -> dict[str, str]:
        return {v.casefold(): v for v in self.network.parents}

    def _add_node(self, v: str) -> None:
        if v not in self.network.parents:
            older = self._folded.get(v.casefold())
            if older is not None and older in self.network.parents:
                self.look_alikes.append((v, older))
            self._folded[v.casefold()] = v
        self.network.add_node(v)

    def _named(self, name: str) -> str:
        return name if name in self.network.parents else self.network.labelled.get(name, name)

    def _confounder(self, a: str, b: str) -> str:
        hidden = confounders.find(self.network, self.network.node(a), self.network.node(b))
        if hidden is None:
            raise BnsymError(f"there is no edge {a} <-> {b}", "A hidden parent may be removed by its name.", about=a)
        return hidden

    def enter(self, entry: s.SetEntry, afresh: bool = False) -> None:
        """With `afresh`, the first entry in a row takes the place of all that the row had."""
        network, (mention, *others) = self.network, entry.probability.event
        if joint_entries.is_for_a_joint_table(network, entry.probability):
            joint_entries.enter(network, entry, self._joint_keys)
            return
        network.require_directed()
        if others or entry.probability.do:
            fix = "To ask whether the equation holds, end it with ?."
            raise BnsymError("a table entry is the probability of one node given its parents", fix)
        v = network.node(mention.name)
        if v in network.shared:  # an entry of its own takes the place of the one that it shared
            self._given = {row: given for row, given in self._given.items() if row[0] != v}
        key, states = self._key(v, entry.probability.given), network.states[v]
        values = [self._entry(resolve.formula(value)) for value in entry.values]
        if len(values) > 1 or (mention.state is None and len(states) == 1):
            self._check_list(v, mention, values)
            new = dict(enumerate(values))
        else:
            new = {states.index(network.state(v, True if mention.state is None else mention.state)): values[0]}
        old = network.tables.get(v, {}).get(key)
        if old is None:
            limits.TABLE.enforce((len(network.tables.get(v, ())) + 1) * len(states), f"the table of {v}")
            self._given[v, key] = set()
        given, row = self._given.setdefault((v, key), set()), list(old or [None] * len(states))
        if twice := given & new.keys():
            fix = "Is a ~ or a state missing? To try another value, ask a question first."
            raise BnsymError(f"{entry_text(network, v, states[min(twice)], key)} is given twice", fix)
        if afresh and not given:
            row = [None] * len(states)
        elif old and not given and (old.count(None) <= 1 or any(old[i] is not None for i in new)):
            if len(states) > 2 and len(new) == 1:
                fix = f"List a value for each of {listed(states)}."
                raise BnsymError(f"a row of {v} that has values can only be changed whole", fix, about=v)
            row = [None] * len(states)
        known = self._known[v, key] if given else rows.sum_of_numbers(row)
        known += rows.sum_of_numbers(new.values()) - rows.sum_of_numbers(row[i] for i in new)
        for i, value in new.items():
            row[i] = value
        given.update(new)
        self._store(v, key, row, known)

    def enter_shared(self, entry: s.SetEntry, nodes: Sequence[str], table: SharedTable) -> None:
        """The entry is that of the first of the nodes."""
        self.network.shared.pop(nodes[0], None)
        self.enter(entry)
        self.network.share(nodes, table)

    def _store(self, v: str, key: Key, row: Sequence[Entry | None], known: Fraction) -> None:
        rows.check_sum(v, row, known)
        self._known[v, key] = known
        self.network.set_row(v, key, tuple(row))
        for formula in rows.left_nothing(v, row, known) if None in row else ():
            if root := rows.only_root(v, formula):
                self._force(*root)
                return

    def _force(self, symbol: Symbol, value: Fraction) -> None:
        """Puts the only value that a symbol can have into every row."""
        self.forced[symbol] = value
        shared = dict(self.network.shared)
        for v, table in self.network.tables.items():
            for key in table:
                if any(symbol in symbols_in(formula) for formula in rows.formulas(table[key])):
                    row = [None if entry is None else self._entry(entry) for entry in table[key]]
                    self._store(v, key, row, rows.sum_of_numbers(row))
        self.network.shared = shared

    def _entry(self, value: Entry) -> Entry:
        """With the forced symbols put in, and a number if it comes to one."""
        if isinstance(value, Fraction) or not self.forced.keys() & symbols_in(value):
            return rows.checked_entry(value)
        from bnsym.polynomials.rational_functions import simplified

        numbers: dict[Term, Term] = {symbol: Value(number) for symbol, number in self.forced.items()}
        try:
            rest = simplified(replaced(value, numbers.get))
            return rows.checked_entry(rest if isinstance(rest, Fraction) else rest.term())
        except BnsymError as error:
            forced = listed(f"{symbol.name} = {number}" for symbol, number in self.forced.items())
            fix = f"A row whose numbers already sum to 1 makes {forced}."
            raise BnsymError(f"in {value_text(value)[:80]}, {error.cause}", fix) from None

    def _key(self, v: str, given: Sequence[s.Mention]) -> Key:
        network, parents = self.network, self.network.parents[v]
        (args,) = resolve.arguments(network, [s.Mention(m.name, True) if m.state is None else m for m in given])
        setting = states_of(args)
        if setting.keys() != set(parents):
            extra = [u for u in setting if u not in parents]
            missing = listed(p for p in parents if p not in setting)
            fault = f"{extra[0]} is not a parent of {v}" if extra else f"this entry leaves out {missing}"
            rule = f"an entry of {v} conditions on exactly {listed(parents)}" if parents else f"{v} has no parents"
            fix = "Give the edges before the entries. To ask whether the equation holds, end it with ?."
            raise BnsymError(f"{fault}: {rule}", fix, about=extra[0] if extra else v)
        return tuple(setting[p] for p in parents)

    def _check_list(self, v: str, mention: s.Mention, values: Sequence[Entry]) -> None:
        states, length = self.network.states[v], len(values)
        if mention.state is not None:
            raise BnsymError(f"one state of {v} cannot have a list of values", f"For a whole row, write {v} alone.")
        if list(values) != [Fraction(1, 2)] * 2:  # or else their order is no matter
            rows.require_listed_states(self.network, [v])
        if length != len(states):
            cause = f"{v} has {len(states)} states, but the list has {length} values"
            raise BnsymError(cause, f"Give one for each of {listed(states)}.", about=v)


def _coordinate(expression: s.Expression) -> float:
    value = resolve.formula(expression)
    if not isinstance(value, Fraction) or abs(value) > _WIDEST_FIGURE:
        raise BnsymError(f"a position is two numbers of centimetres, each within the limit of ±{_WIDEST_FIGURE}")
    return float(value)
