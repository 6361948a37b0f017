"""Random process networks: a description, and the C program with pragmas that it stands for.

A network grows as a stream that passes through stages, of which some hold streams of their own.
The kinds of process are those of random_processes.h.
"""

import random
from dataclasses import dataclass, field, replace
from pathlib import Path

PROCESSES = Path(__file__).with_name("random_processes.h")
NO_LIMIT = -1
GROWS = 0
SIZES = (1, 2, 3, 4, 4, 6, 8, 12)
CAPACITIES = ((1, 2, 3, 4), (2, 4, 8, 12, 16), (8, 16, 32, 64), (512,), (GROWS, 4, 32))
PORT_ARRAYS = {"split": "outputs", "route": "outputs", "join": "inputs"}


@dataclass(frozen=True)
class Rates:
    one: int
    many: tuple[int, ...] = (0,)
    rounds: int = NO_LIMIT
    delay: int = 0

    def __str__(self) -> str:
        many = ", ".join(map(str, self.many))
        return f"(struct rates){{{self.one}, {{{many}}}, {self.rounds}, {self.delay}}}"


@dataclass
class Process:
    kind: str
    inputs: list[int]
    outputs: list[int]
    rates: Rates
    copies: int = 1  # made in a loop, each on the channels after those of the one before

    def instances(self) -> list["Process"]:
        return [
            replace(
                self,
                inputs=[each + copy for each in self.inputs],
                outputs=[each + copy for each in self.outputs],
                copies=1,
            )
            for copy in range(self.copies)
        ]


@dataclass
class Network:
    seed: int
    capacities: list[int] = field(default_factory=list)
    primed: dict[int, int] = field(default_factory=dict)  # zeros that the block writes first
    calls: list[Process] = field(default_factory=list)
    has_feedback: bool = False

    @property
    def processes(self) -> list[Process]:
        return [each for call in self.calls for each in call.instances()]

    def has(self, kind: str) -> bool:
        return any(call.kind == kind for call in self.calls)


class Builder:
    """Each stage takes the channel that feeds it, and returns the one that it feeds."""

    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed)
        self.network = Network(seed, has_feedback=seed % 3 == 0)
        self.is_endless = self.random.random() < 0.2
        # What grows for an endless source would take long to reach its limit.
        self.capacities = self.random.choice(CAPACITIES[: -1 if self.is_endless else None])

    def channels(self, count: int) -> list[int]:
        first = len(self.network.capacities)
        self.network.capacities += self.random.choices(self.capacities, k=count)
        return list(range(first, first + count))

    def sizes(self, count: int) -> tuple[int, ...]:
        return tuple(self.random.choices(SIZES, k=count))

    def rates(self, ways: int = 1, **others: int) -> Rates:
        return Rates(self.random.choice(SIZES), self.sizes(ways), **others)

    def limit(self, chance: float) -> int:
        return self.random.randint(0, 9) if self.random.random() < chance else NO_LIMIT

    def add(self, kind: str, inputs: list[int], count: int, rates: Rates) -> list[int]:
        outputs = self.channels(count)
        self.network.calls.append(Process(kind, inputs, outputs, rates))
        return outputs

    def source(self, is_endless: bool) -> int:
        rates = self.rates(rounds=self.random.randint(1, 14))
        return self.add("endless" if is_endless else "source", [], 1, rates)[0]

    def sink(self, stream: int) -> None:
        self.add("sink", [stream], 0, self.rates(rounds=self.limit(self.is_endless or 0.2)))

    def join(self, streams: list[int], sizes: tuple[int, ...]) -> int:
        """Half of the joins take what was dealt out."""
        rates = self.rates(len(streams))
        ways = list(zip(streams, self.random.choice([sizes, rates.many]), strict=True))
        self.random.shuffle(ways)
        inputs, many = zip(*ways, strict=True)
        return self.add("join", list(inputs), 1, replace(rates, many=many))[0]

    def convert(self, stream: int, _depth: int) -> int:
        return self.add("convert", [stream], 1, self.rates(rounds=self.limit(0.25)))[0]

    def diamond(self, stream: int, depth: int) -> int:
        rates = self.rates(self.random.randint(2, 3))
        kind = "route" if self.random.random() < 0.25 else "split"
        branches = self.add(kind, [stream], len(rates.many), rates)
        ends = [self.stages(each, self.random.randint(0, 1), depth + 1) for each in branches]
        return self.join(ends, rates.many)

    def farm(self, stream: int, _depth: int) -> int:
        count, work = self.random.randint(2, 3), self.rates(rounds=self.limit(0.15))
        jobs = self.add("split", [stream], count, self.rates(count))
        results = self.channels(count)
        self.network.calls.append(Process("convert", jobs[:1], results[:1], work, count))
        return self.join(results, work.many * count)

    def bursts(self, stream: int, _depth: int) -> int:
        rates = self.rates(delay=self.random.randint(0, 1))
        both = self.add("announce", [stream], 2, rates)
        return self.add("obey", both, 1, self.random.choice([rates, self.rates()]))[0]

    def side_sink(self, stream: int, _depth: int) -> int:
        onward, aside = self.random.sample(self.add("split", [stream], 2, self.rates(2)), 2)
        self.sink(aside)
        return onward

    def side_source(self, stream: int, _depth: int) -> int:
        return self.join([stream, self.source(self.is_endless)], self.sizes(2))

    def loop(self, stream: int) -> int:
        """Mostly as much comes back as is taken, after a delay that is mostly long enough."""
        (back,), mix = self.channels(1), self.rates(2)
        (mixed,) = self.add("join", [stream, back], 1, mix)
        inner = self.stages(mixed, int(self.random.random() < 0.3), 1)
        delay = min(16, self.random.choice([0, 1, 1, 1, 2, 2, 3, 4]) * mix.many[1])
        if self.random.random() < 0.4:
            self.network.primed[back], delay = delay, 0
        even = Rates(mix.one, (*self.sizes(1), mix.many[1]), delay=delay)
        rates = self.random.choice([even, even, even, self.rates(2, delay=delay)])
        (onward,) = self.channels(1)
        self.network.calls.append(Process("split", [inner], [onward, back], rates))
        return onward

    def stages(self, stream: int, count: int, depth: int) -> int:
        kinds = [self.convert, self.convert, self.bursts, self.side_sink, self.side_source]
        kinds += [self.diamond, self.diamond, self.diamond, self.farm] if depth < 1 else []
        for stage in self.random.choices(kinds, k=count):
            stream = stage(stream, depth)
        return stream

    def build(self) -> Network:
        has_feedback = self.network.has_feedback
        count = self.random.randint(1, 2) - has_feedback
        stream = self.stages(self.source(self.is_endless), count, 0)
        self.sink(self.loop(stream) if has_feedback else stream)
        return self.network


def random_network(seed: int) -> Network:
    return Builder(seed).build()


def call_lines(call: Process, number: int, sinks: int) -> list[str]:
    lines, arguments = [], []
    offset = " + copy" if call.copies > 1 else ""
    for side, channels in (("inputs", call.inputs), ("outputs", call.outputs)):
        ports = [f"link[{each}{offset}]" for each in channels]
        if PORT_ARRAYS.get(call.kind) == side:
            lines.append(f"weft_channel *ports_{number}[] = {{{', '.join(ports)}}};")
            ports = [f"ports_{number}", str(len(ports))]
        arguments += ports
    arguments += [str(call.rates), *([f"&digest_{sinks}"] if call.kind == "sink" else [])]
    loop = f"for (int copy = 0; copy < {call.copies}; copy++) " if offset else ""
    return [*lines, f"{loop}{call.kind}({', '.join(arguments)});"]


def function_source(network: Network, is_tunable: bool) -> str:
    block, sinks = [f"weft_channel *link[{len(network.capacities)}];"], 0
    for number, capacity in enumerate(network.capacities):
        given = f"given[{number}]" if is_tunable else capacity
        block.append(f'link[{number}] = weft_open("link{number}", {given});')
    block += [f"weft_write(link[{each}], zeros, {size});" for each, size in network.primed.items()]
    for number, call in enumerate(network.calls):
        block += call_lines(call, number, sinks)
        sinks += call.kind == "sink"
    digests = [f"digest_{each}" for each in range(sinks)]
    lines = [
        f"static void {'tunable' if is_tunable else 'network'}_{network.seed}(void) {{",
        *(f"  struct digest {each} = {{0, 0}};" for each in digests),
        "#pragma weft network",
        "  {",
        *(f"    {line}" for line in block),
        "  }",
        *(f'  printf("%u %u\\n", {each}.count, {each}.hash);' for each in digests),
        "}",
    ]
    return "\n".join(lines)


def file_source(networks: list[Network], is_tunable: bool = False) -> str:
    """The program's first argument is a seed. If it is tunable, capacities may follow."""
    lines = [PROCESSES.read_text(), "static const char zeros[LARGEST];", "static int given[256];"]
    lines += [function_source(each, False) for each in networks]
    lines += [function_source(each, True) for each in networks if is_tunable]
    lines += [
        "int main(int argc, char **argv) {",
        "  for (int index = 2; index < argc; index++)",
        "    given[index - 2] = atoi(argv[index]);",
    ]
    for seed in (each.seed for each in networks):
        other = f" else tunable_{seed}();" if is_tunable else ""
        lines.append(
            f"  if (atoi(argv[1]) == {seed}) {{ if (argc == 2) network_{seed}();{other} }}"
        )
    return "\n".join([*lines, "  return 0;", "}", ""])
