"""A parser and an interpreter for a subset of BIP2, which know nothing of Weft.

It has integer data, atoms, and connectors that join all their ports and may copy values down.
What is not declared, and two transitions that are enabled on one port, are errors.
"""

import random
import re
from collections import defaultdict
from collections.abc import Callable, Container
from dataclasses import dataclass, field
from types import CodeType
from typing import Any

TOKEN = r"[A-Za-z_]\w*|\d+|&&|[<>=]=|\S"
OPERATORS = {"&&": "and"} | {each: each for each in ("==", "<=", ">=", "<", ">", "+", "-")}
End = tuple[str, str]  # a component and its port


@dataclass
class Transition:
    guard: CodeType
    action: CodeType
    target: str


@dataclass
class AtomType:
    parameters: list[str]
    variables: list[str] = field(default_factory=list)
    ports: dict = field(default_factory=dict)  # each has a type, and the variables bound to it
    places: list[str] = field(default_factory=list)
    transitions: dict = field(default_factory=lambda: defaultdict(list))  # by place and port
    initial: Transition | None = None


@dataclass
class ConnectorType:
    ports: dict[str, str]  # their types
    copies: list  # to, and from; each a port's position and that of its field


@dataclass
class Compound:
    components: dict = field(default_factory=dict)  # each has a type and arguments
    connectors: list = field(default_factory=list)  # each has a type, and components' ports


class Package:
    def __init__(self, text: str) -> None:
        self.tokens = re.findall(TOKEN, re.sub(r"(?s)/\*.*?\*/", " ", text))[::-1]
        self.port_types, self.connector_types, self.atom_types, self.compounds = {}, {}, {}, {}
        kinds = {
            "port": (self.port_types, lambda: list(self.parameters())),
            "connector": (self.connector_types, self.connector_type),
            "atom": (self.atom_types, self.atom_type),
            "compound": (self.compounds, self.compound),
        }
        self.expect("package")
        self.name()
        while not self.accept("end"):
            table, parse = kinds[self.name()]
            self.expect("type")
            name = self.name()
            assert name not in table, f"{name} is declared twice"
            table[name] = parse()
        assert not self.tokens

    def accept(self, word: str) -> bool:
        return self.tokens[-1] == word and bool(self.tokens.pop())

    def expect(self, words: str) -> None:
        for word in words.split():
            assert self.accept(word), f"expected {word} at {self.tokens[:-9:-1]}"

    def name(self, among: Container[str] | None = None) -> str:
        name = self.tokens.pop()
        assert name.isidentifier() and (among is None or name in among), f"{name} is unknown"
        return name

    def separated(self, parse: Callable[[], Any]) -> list[Any]:
        items = [parse()]
        while self.accept(","):
            items.append(parse())
        return items

    def bracketed(self, parse: Callable[[], Any]) -> list[Any]:
        self.expect("(")
        items = [] if self.tokens[-1] == ")" else self.separated(parse)
        self.expect(")")
        return items

    def parameters(self, types: Container[str] = ("int",)) -> dict[str, str]:
        return {
            name: kind for kind, name in self.bracketed(lambda: (self.name(types), self.name()))
        }

    def connector_type(self) -> ConnectorType:
        ports, copies = self.parameters(self.port_types), []

        def port_field() -> tuple[int, int]:
            port = self.name(ports)
            self.expect(".")
            return list(ports).index(port), self.port_types[ports[port]].index(self.name())

        self.expect("define " + " ".join(ports))
        if self.accept("on"):
            self.expect(" ".join(ports) + " down {")
            while not self.accept("}"):
                target = port_field()
                self.expect("=")
                copies.append((target, port_field()))
                self.expect(";")
        self.expect("end")
        return ConnectorType(ports, copies)

    def expression(self, atom: AtomType, closer: str) -> str:
        """As Python, in which these operators bind as in BIP."""
        words = []
        while not self.accept(closer):
            if len(words) % 2:
                words.append(OPERATORS[self.tokens.pop()])
            elif self.tokens[-1].isdigit():
                words.append(self.tokens.pop())
            else:
                words.append(self.name(atom.variables + atom.parameters))
        return " ".join(words)

    def transition(self, atom: AtomType) -> Transition:
        self.expect("to")
        target, guard, lines = self.name(atom.places), "True", []
        if self.accept("provided"):
            self.expect("(")
            guard = self.expression(atom, ")")
        if self.accept("do"):
            self.expect("{")
            while not self.accept("}"):
                variable = self.name(atom.variables)
                self.expect("=")
                lines.append(f"{variable} = {self.expression(atom, ';')}")
        return Transition(compile(guard, "", "eval"), compile("\n".join(lines), "", "exec"), target)

    def ports(self, atom: AtomType) -> None:
        self.expect("port")
        kind = self.name(self.port_types)
        for name, bound in self.separated(
            lambda: (self.name(), self.bracketed(lambda: self.name(atom.variables)))
        ):
            assert name not in atom.ports and len(bound) == len(self.port_types[kind])
            atom.ports[name] = kind, bound

    def atom_type(self) -> AtomType:
        atom = AtomType(list(self.parameters()))
        while self.accept("data"):
            self.expect("int")
            atom.variables.append(self.name())
        while self.accept("export"):
            self.ports(atom)
        self.expect("place")
        atom.places = self.separated(self.name)
        names = atom.parameters + atom.variables + atom.places + list(atom.ports)
        assert len(set(names)) == len(names)
        self.expect("initial")
        atom.initial = self.transition(atom)
        while self.accept("on"):
            port = self.name(atom.ports)
            self.expect("from")
            atom.transitions[self.name(atom.places), port].append(self.transition(atom))
        self.expect("end")
        return atom

    def compound(self) -> Compound:
        compound = Compound()

        def component_port() -> End:
            component = self.name(compound.components)
            self.expect(".")
            return component, self.name(compound.components[component][0].ports)

        self.expect("( )")
        while self.accept("component"):
            atom, name = self.atom_types[self.name()], self.name()
            compound.components[name] = atom, self.bracketed(lambda: int(self.tokens.pop()))
        while self.accept("connector"):
            kind, _ = self.connector_types[self.name()], self.name()
            ends = self.bracketed(component_port)
            types = [compound.components[name][0].ports[port][0] for name, port in ends]
            assert types == list(kind.ports.values())
            compound.connectors.append((kind, ends))
        self.expect("end")
        return compound


class Component:
    def __init__(self, atom: AtomType, arguments: list[int]) -> None:
        self.atom, self.values = atom, dict(zip(atom.parameters, arguments, strict=True))
        self.take(atom.initial)

    def take(self, transition: Transition) -> None:
        exec(transition.action, {"__builtins__": {}}, self.values)
        self.place = transition.target

    def enabled(self, port: str) -> Transition | None:
        offered = self.atom.transitions.get((self.place, port), ())
        found = [each for each in offered if eval(each.guard, {"__builtins__": {}}, self.values)]
        assert len(found) <= 1, f"{port} is ambiguous in {self.place}"
        return found[0] if found else None

    def variable(self, port: str, position: int) -> str:
        return self.atom.ports[port][1][position]


class Run:
    """Random interactions, until none is enabled or `limit` have happened."""

    def __init__(self, compound: Compound, seed: int = 0, limit: int = 50_000) -> None:
        self.components = {name: Component(*each) for name, each in compound.components.items()}
        self.received = defaultdict(list)  # the values that were copied to a component's port
        self.is_stuck, generator, connectors = False, random.Random(seed), list(compound.connectors)
        while limit > 0 and not self.is_stuck:
            generator.shuffle(connectors)
            self.is_stuck = True
            for kind, ends in connectors:
                for _ in range(generator.choice((1, 64))):
                    if not self.interact(kind, ends):
                        break
                    self.is_stuck, limit = False, limit - 1

    def interact(self, kind: ConnectorType, ends: list[End]) -> bool:
        parts = [(self.components[name], port) for name, port in ends]
        transitions = [component.enabled(port) for component, port in parts]
        if not all(transitions):
            return False
        for (target, target_field), (source, source_field) in kind.copies:
            (receiver, inlet), (sender, outlet) = parts[target], parts[source]
            value = sender.values[sender.variable(outlet, source_field)]
            receiver.values[receiver.variable(inlet, target_field)] = value
            self.received[ends[target]].append(value)
        for (component, _), transition in zip(parts, transitions, strict=True):
            component.take(transition)
        return True
