"""Runs the description of a random network, a byte at a time. It shares nothing with Weft.

A process is a generator. It yields after each byte that it moves, True, and while it waits, False.
"""

import itertools
from collections import deque
from collections.abc import Generator, Iterable
from dataclasses import dataclass

from random_networks import GROWS, NO_LIMIT, Network, Process

Steps = Generator[bool, None, None]
MASK = 2**32 - 1


class EndOfStreamError(Exception):
    """Every kind of process returns when it meets one."""


@dataclass
class Fifo:
    capacity: int
    content: deque[int]
    has_writer: bool = True
    has_reader: bool = True

    def write(self, data: Iterable[int]) -> Steps:
        for byte in data:
            while self.has_reader and self.capacity != GROWS and len(self.content) >= self.capacity:
                yield False
            self.content.append(byte)
            yield True

    def read(self, size: int) -> Generator[bool, None, bytes]:
        data = bytearray()
        while len(data) < size:
            if has_byte := bool(self.content):
                data.append(self.content.popleft())
            elif not self.has_writer:
                raise EndOfStreamError
            yield has_byte
        return bytes(data)


class Instance:
    def __init__(self, process: Process, fifos: list[Fifo]) -> None:
        self.process, self.rates = process, process.rates
        self.inputs = [fifos[each] for each in process.inputs]
        self.outputs = [fifos[each] for each in process.outputs]
        self.hash = self.count = 0
        self.steps: Steps = getattr(self, process.kind)()

    def rounds(self) -> Iterable[int]:
        return itertools.count() if self.rates.rounds == NO_LIMIT else range(self.rates.rounds)

    def emit(self, way: int, size: int) -> Steps:
        for _ in range(size):
            self.hash = (self.hash * 1664525 + 1013904223) & MASK
            yield from self.outputs[way].write([self.hash >> 24])

    def receive(self, way: int, size: int) -> Steps:
        for byte in (yield from self.inputs[way].read(size)):
            self.hash = (self.hash ^ byte) * 16777619 & MASK

    def source(self) -> Steps:
        self.hash = self.rates.rounds
        yield from self.emit(0, self.rates.rounds * self.rates.one)

    def endless(self) -> Steps:
        while True:
            yield from self.emit(0, 1)

    def convert(self) -> Steps:
        for _ in self.rounds():
            yield from self.receive(0, self.rates.one)
            yield from self.emit(0, self.rates.many[0])

    def split(self) -> Steps:
        yield from self.emit(-1, self.rates.delay)
        while True:
            yield from self.receive(0, self.rates.one)
            for way, size in enumerate(self.rates.many):
                yield from self.emit(way, size)

    def route(self) -> Steps:
        while True:
            yield from self.receive(0, self.rates.one)
            for way, size in enumerate(self.rates.many):
                yield from self.emit(way, size if self.hash & 256 << way else 0)

    def join(self) -> Steps:
        while True:
            for way, size in enumerate(self.rates.many):
                yield from self.receive(way, size)
            yield from self.emit(0, self.rates.one)

    def announce(self) -> Steps:
        for count in itertools.cycle([1, 2, 3, 0]):
            yield from self.receive(0, self.rates.one)
            header = self.outputs[0].write(count.to_bytes(4, "little"))
            burst = self.emit(1, count * self.rates.many[0])
            yield from itertools.chain(*((burst, header) if self.rates.delay else (header, burst)))

    def obey(self) -> Steps:
        while True:
            header = yield from self.inputs[0].read(4)
            yield from self.receive(1, int.from_bytes(header, "little") * self.rates.many[0])
            yield from self.emit(0, self.rates.one)

    def sink(self) -> Steps:
        for _ in self.rounds():
            yield from self.receive(0, self.rates.one)
            self.count += 1

    def close(self) -> None:
        for fifo in self.inputs:
            fifo.has_reader = False
        for fifo in self.outputs:
            fifo.has_writer = False


def still_needed(running: list[Instance]) -> list[Instance]:
    """Only sinks have effects, so the others last while they can reach one."""
    needed = [each for each in running if each.process.kind == "sink"]
    for reader in needed:
        wanted = set(reader.process.inputs)
        needed += [
            each for each in running if each not in needed and wanted & set(each.process.outputs)
        ]
    for each in running:
        if each not in needed:
            each.close()
    return needed


def interpret(network: Network, capacities: list[int] | None = None) -> str | None:
    """What the program prints, or None if it deadlocks."""
    fifos = [
        Fifo(capacity, deque(bytes(network.primed.get(number, 0))))
        for number, capacity in enumerate(capacities or network.capacities)
    ]
    if any(GROWS < fifo.capacity < len(fifo.content) for fifo in fifos):
        return None
    running = instances = [Instance(each, fifos) for each in network.processes]
    while running:
        has_moved = False
        for instance in running:
            try:
                has_moved |= next(instance.steps)
            except (StopIteration, EndOfStreamError):
                instance.close()
                running = still_needed([each for each in running if each is not instance])
                has_moved = True
                break
        if not has_moved:
            return None
    return "".join(f"{each.count} {each.hash}\n" for each in instances if not each.outputs)
