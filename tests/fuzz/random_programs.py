"""Random FREIA programs, each a function of its seed.

Every program is defined C, and ends. Most keep their images apart and of one size. An *unruly* one
overlaps them or lets calls fail; nothing is sure to converge then, so all its loops are bounded.
"""

import random
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

from support import operations
from support.operations import CENTRE, array, entries
from support.suite import Program

VALUES = ["v0", "v1", "v2"]  # int32_t
NATURALS = ["u0", "u1"]  # uint32_t
PROLOGUE = [
    "freia_status status = FREIA_OK;",
    "int32_t v0 = 1, v1 = 40, v2 = given->constants[3];",
    "uint32_t u0 = 0, u1 = 2;",
]
WINDOW_COUNTS = (1, 2, 3, 7, 15, 16, 17, 20, 21, 33, 41, 70)
NESTING_LIMIT = 3


@dataclass(frozen=True)
class Statement:
    """Its lines stand or fall together. Any statement of its body may be left out."""

    head: tuple[str, ...]
    body: tuple["Statement", ...] = ()
    tail: tuple[str, ...] = ()

    def lines(self) -> Iterator[str]:
        yield from self.head
        yield from (f"  {line}" for each in self.body for line in each.lines())
        yield from self.tail

    def reductions(self) -> Iterator["Statement"]:
        for index, each in enumerate(self.body):
            before, after = self.body[:index], self.body[index + 1 :]
            yield replace(self, body=before + after)
            for reduced in each.reductions():
                yield replace(self, body=(*before, reduced, *after))


def simple(*lines: str) -> Statement:
    return Statement(lines)


def atomic(name: str, *arguments: object) -> str:
    return f"status |= freia_aipo_{name}({', '.join(map(str, arguments))});"


def composed(name: str, *arguments: object) -> str:
    return f"status |= freia_cipo_{name}({', '.join(map(str, arguments))});"


def indented(lines: list[str]) -> list[str]:
    return [f"  {line}" for line in lines]


def creation(name: str, like: str) -> str:
    shape = f"{like}->bpp, {like}->widthWa, {like}->heightWa"
    return f"freia_data2d *{name} = freia_common_create_data({shape});"


@dataclass(frozen=True)
class RandomProgram:
    seed: int
    helpers: tuple[Statement, ...]  # called HELPER_0 and so on, until the program has a name
    main: Statement
    is_unruly: bool

    def named(self, name: str) -> Program:
        body = "\n".join(self.main.lines())
        used = [each for index, each in enumerate(self.helpers) if f"HELPER_{index}" in body]
        helpers = "".join("\n".join(each.lines()) + "\n\n" for each in used)
        body, helpers = (text.replace("HELPER", f"{name}_helper") for text in (body, helpers))
        return Program(name, body, helpers, self.is_unruly)

    def reductions(self) -> Iterator["RandomProgram"]:
        yield from (replace(self, main=main) for main in self.main.reductions())
        for index, helper in enumerate(self.helpers):
            if any(f"HELPER_{index}" in line for line in self.main.lines()):
                for reduced in helper.reductions():
                    helpers = (*self.helpers[:index], reduced, *self.helpers[index + 1 :])
                    yield replace(self, helpers=helpers)


class Writer:
    """Writes one function. Its methods each make one random piece of C."""

    def __init__(self, chance: random.Random, images: list[str], *, is_unruly: bool) -> None:
        self.chance = chance
        self.images = images
        self.is_unruly = is_unruly
        self.is_helper = "a" not in images
        self.helper_count = 0
        self.latest = images[1]
        self.counters: list[str] = []
        self.nesting = 0
        self.names = 0
        self.favourite = chance.choice(operations.KERNELS)  # steps with one kernel form chains

    def maybe(self, probability: float) -> bool:
        return self.chance.random() < probability

    def one_of(self, *choices: str) -> str:
        return self.chance.choice(choices)

    def fresh(self, stem: str) -> str:
        self.names += 1
        return f"{stem}{self.names}"

    # ---- Images ----

    def source(self) -> str:
        follows = self.latest in self.images and self.maybe(0.55)
        return self.latest if follows else self.one_of(*self.images)

    def destination(self) -> str:
        """d is seldom written, so that some detail survives until late in the program."""
        weights = [1 if image == "d" else 8 for image in self.images]
        self.latest = self.chance.choices(self.images, weights)[0]
        return self.latest

    def flow(self, input_count: int = 1) -> list[str]:
        """An output, and then inputs."""
        inputs = [self.source(), *self.chance.choices(self.images, k=input_count - 1)]
        self.chance.shuffle(inputs)
        return [self.destination(), *inputs]

    # ---- Scalars ----

    def constant(self) -> str:
        if self.maybe(0.4):
            return str(self.chance.randint(1, 130))
        if self.maybe(0.4):
            return self.one_of(*operations.EDGE_CONSTANTS)
        value, other = self.chance.sample(VALUES, 2)
        return self.one_of(
            f"given->constants[{self.chance.randrange(4)}]",
            value,
            self.one_of(value, *self.counters),
            f"{value} / 3",
            f"(int32_t)((uint32_t){value} - {other})",
            f"(int32_t){self.one_of(*NATURALS)}",
            f"{self.source()}->bpp == 16 ? 32767 : 255",
            f"{value} > 0 ? 1000 / {value} : 5",
        )

    def count(self) -> str:
        if self.maybe(0.7):
            return str(self.chance.choice([0, 1, 1, 1, 2, 2, 3, 3, 4, 5, 8, 13, 40]))
        measured = f"(uint32_t){self.one_of(*VALUES, *NATURALS)} % 4"
        return self.one_of("given->counts[0]", "given->counts[1]", measured, *self.counters)

    def connexity(self) -> str:
        if self.maybe(0.01):
            return "5"
        return self.one_of(*"8888844466", f"given->connexities[{self.chance.randrange(2)}]")

    def condition(self) -> str:
        value, other = self.chance.sample(VALUES, 2)
        return self.one_of(
            "given->flags[0]",
            "!given->flags[1]",
            f"{value} > {other}",
            f"{value} & 1",
            f"{self.one_of(*NATURALS)} % 3 == 0 || given->flags[1]",
            f"{self.source()}->bpp == 8",
            f"{self.source()}->widthWa > 16",
            self.one_of("status == FREIA_OK", "1", "0"),
            *(f"{counter} % 2" for counter in self.counters),
        )

    def shape(self) -> int:
        if self.maybe(0.3):
            return self.favourite
        return (
            self.chance.choice(operations.KERNELS)
            if self.maybe(0.8)
            else self.chance.randrange(512)
        )

    def kernel(self) -> str:
        if self.maybe(0.15):
            return self.one_of(*(f"freia_morpho_kernel_{connexity}c" for connexity in "468"))
        if self.maybe(0.12):
            return f"given->kernels[{self.chance.randrange(2)}]"
        weight = self.chance.choice([1, 1, 1, -1, 256])
        values = [str(weight * entry) for entry in entries(self.shape())]
        if self.maybe(0.05):
            values[self.chance.randrange(9)] = self.condition()
        return array(values)

    def step_name(self) -> str:
        return f"{self.one_of('erode', 'dilate')}_{self.one_of(*'88886')}c"

    # ---- Single operations ----

    def pointwise(self) -> Statement:
        if self.maybe(0.5):
            return simple(atomic(self.one_of(*operations.BINARY), *self.flow(2)))
        if self.maybe(0.3):
            return simple(atomic(self.one_of(*operations.UNARY, "not", "copy"), *self.flow()))
        return simple(atomic(self.one_of(*operations.WITH_CONSTANT), *self.flow(), self.constant()))

    def selection(self) -> Statement:
        if self.maybe(0.15):
            return simple(atomic("set_constant", self.destination(), self.constant()))
        if self.maybe(0.3):
            value = self.one_of("0", "255", self.constant())
            return simple(atomic("replace_const", *self.flow(2), value))
        bounds = self.constant(), self.one_of("200", "255", "32767", self.constant())
        binarize = self.one_of("true", "false", self.condition())
        return simple(atomic("threshold", *self.flow(), *bounds, binarize))

    def stencil(self) -> Statement:
        name = "median_8c" if self.maybe(0.2) else self.step_name()
        return simple(atomic(name, *self.flow(), self.kernel()))

    def convolution(self) -> Statement:
        if self.maybe(0.25):
            sides = self.one_of("given->sides[0]", "3"), self.one_of("given->sides[1]", "1")
            return simple(atomic("convolution", *self.flow(), "given->weights", *sides))
        width, height = self.chance.choices([1, 3, 3, 3, 5], k=2)
        choices = self.chance.choice([[1], [0, 1, 2], [-1, 0, 1], [-300, 7, 40000, 2**31 - 1]])
        weights = array(self.chance.choices(choices, k=width * height))
        return simple(atomic("convolution", *self.flow(), weights, width, height))

    def measure(self) -> Statement:
        value = self.one_of(*VALUES, "found->values[3]")
        if self.maybe(0.55):
            return simple(atomic(self.one_of(*operations.MEASURES), self.source(), f"&{value}"))
        if self.maybe(0.6):
            name = self.one_of(*operations.LOCATORS)
            return simple(atomic(name, self.source(), f"&{value}", "&u0", "&u1"))
        call = self.chance.choice([atomic, composed])
        return simple(
            call("global_sad", self.source(), self.source(), f"&{self.one_of(*NATURALS)}")
        )

    def dependence(self) -> Statement:
        value = self.one_of(*VALUES)
        measure = atomic(self.one_of(*operations.MEASURES), self.source(), f"&{value}")
        return simple(measure, atomic(self.one_of(*operations.WITH_CONSTANT), *self.flow(), value))

    def correlation(self) -> Statement:
        images = "given->scores", self.source(), "given->reference"
        return simple(
            atomic("fast_correlation", *images, "given->horizon"),
            atomic("global_min_coord", "given->scores", "&v0", "&u0", "&u1"),
        )

    def composition(self) -> Statement:
        shape = self.connexity(), self.count()
        if self.maybe(0.2):
            return simple(composed(self.one_of(*operations.GEODESIC), *self.flow(2), *shape))
        return simple(composed(self.one_of(*operations.FILTERS), *self.flow(), *shape))

    def composed_reconstruction(self) -> Statement:
        images, connexity = self.flow(), self.connexity()
        if self.maybe(0.4):
            return simple(composed(self.one_of(*operations.RECONSTRUCTIONS), *images, connexity))
        if self.maybe(0.4):
            name = self.one_of(*operations.REGIONAL)
            return simple(composed(name, *images, self.constant(), connexity))
        name = self.one_of(*operations.RECONSTRUCTING_FILTERS)
        return simple(composed(name, *images, connexity, self.count()))

    # ---- Sequences ----

    def chain(self) -> Statement:
        """Runs of steps, mostly in one direction, with now and then a use of the middle."""
        image, source = self.flow()
        name, links = self.step_name(), []
        family = self.chance.choice([operations.RECTANGLES, operations.DIAGONALS, []])
        for _ in range(self.chance.randint(1, 4)):
            name = self.step_name() if self.maybe(0.2) else name
            kernel = array(entries(self.chance.choice(family))) if family else self.kernel()
            step = atomic(name, image, image, kernel)
            links.append(simple(atomic(name, image, source, kernel)))
            if self.maybe(0.6):
                links.append(
                    simple(f"for (uint32_t n = 0; n < ({self.count()}); n++)", f"  {step}")
                )
            elif self.maybe(0.3):
                links.append(simple(f"if ({self.condition()})", f"  {step}"))
            if self.maybe(0.15):
                other = self.one_of(*self.images)
                links.append(simple(atomic("xor", other, other, image)))
            source = image
        return Statement(("{",), tuple(links), ("}",))

    def window(self, image: str, counts: tuple[int, ...] = WINDOW_COUNTS) -> Statement:
        if self.maybe(0.5):
            name = self.one_of("erode", "dilate", "open", "close")
            return simple(composed(name, image, image, 8, self.chance.randint(1, 3)))
        kernel = array(entries(self.chance.choice(operations.RECTANGLES + operations.DIAGONALS)))
        step = atomic(self.one_of("erode_8c", "dilate_8c"), image, image, kernel)
        count = self.chance.choice(counts)
        return simple(f"for (int n = 0; n < {count}; n++)", f"  {step}")

    def few_levels(self, image: str) -> Statement:
        """Mostly leaves a mask, or pixels that fit in a byte; sometimes just fails to."""
        if self.maybe(0.3):
            name = self.one_of("and_const", "inf_const")
            return simple(atomic(name, image, image, self.one_of("1", "77", "255", "256", "-1")))
        least = self.chance.choice([-32768, -300, -1, 0, 1, 1, 30, 100, 128, 255, 256, 32767])
        greatest = least + self.chance.choice([0, 60, 127, 252, 253, 254, 255, 32767, 70000])
        return simple(atomic("threshold", image, image, least, greatest, int(self.maybe(0.8))))

    def segmentation(self) -> Statement:
        """Windows before and after thresholds, on two images that then meet."""
        images, steps = self.chance.sample(self.images, 2), []
        for image in images:
            steps += [self.window(image) for _ in range(self.chance.randint(0, 2))]
            steps += [self.few_levels(image) for _ in range(self.chance.choice([1, 1, 2]))]
            steps += [self.window(image) for _ in range(self.chance.randint(0, 2))]
        self.latest = images[0]
        steps.append(
            simple(atomic(self.one_of("and", "or", "xor", "inf", "sup"), images[0], *images))
        )
        steps += [self.window(images[0]) for _ in range(self.chance.randint(0, 2))]
        return Statement(("{",), tuple(steps), ("}",))

    def mask_tree(self) -> Statement:
        """Enough short windows around thresholds, used once each, to be worth packing into bits."""
        image, source = self.flow()
        other = self.fresh("mask")
        steps = [
            simple(atomic("copy", other, self.source())),
            simple(atomic("copy", image, source)),
        ]
        joins_first = self.maybe(0.3)
        for name in (other, image):
            steps += [self.short_window(name) for _ in range(self.chance.randint(0, 3))]
            if name == image and joins_first:
                steps.append(simple(atomic(self.one_of("inf", "sup"), image, image, other)))
            for _ in range(self.chance.choice([1, 1, 1, 2])):
                least = self.one_of("-32768", "0", "1", "40", "128", self.constant())
                greatest = self.one_of(
                    "32767", f"{name}->bpp == 16 ? 32767 : 255", "200", self.constant()
                )
                steps.append(simple(atomic("threshold", name, name, least, greatest, 1)))
                steps += [self.short_window(name) for _ in range(self.chance.randint(0, 3))]
        if not joins_first:
            steps.append(
                simple(atomic(self.one_of("and", "or", "inf", "sup"), image, image, other))
            )
        steps += [self.short_window(image) for _ in range(self.chance.randint(0, 3))]
        closing = f"  freia_common_destruct_data({other});"
        return Statement(("{", f"  {creation(other, image)}"), tuple(steps), (closing, "}"))

    def short_window(self, image: str) -> Statement:
        return self.window(image, (1, 2, 4, 9, 23))

    def identities(self) -> Statement:
        """Operations that algebra could join or cancel."""
        image, other = self.chance.sample(self.images, 2)
        name = self.one_of(*operations.BINARY)
        makers = [
            lambda: atomic(f"{name}_const", image, image, self.constant()),
            lambda: atomic(f"{name}_const", image, image, self.one_of(*operations.EDGE_CONSTANTS)),
            lambda: atomic(name, image, *self.chance.sample([image, other], 2)),
            lambda: atomic("set_constant", other, self.constant()),
            lambda: atomic(self.step_name(), image, image, self.kernel()),
            lambda: atomic("not", image, image),
            lambda: atomic("not", other, other),
        ]
        steps = self.chance.choices(makers, [2, 2, 2, 1, 1, 2, 1], k=self.chance.randint(3, 6))
        return Statement(("{",), tuple(simple(make()) for make in steps), ("}",))

    def repetition(self) -> Statement:
        """The same work again: on its own result, or into another image."""
        if self.maybe(0.6):
            return Statement(("{",), self.block(1, 2) * self.chance.randint(2, 5), ("}",))
        name, (_, first, second) = self.one_of(*operations.BINARY), self.flow(2)
        once = simple(atomic(name, self.destination(), first, second))
        again = simple(atomic(name, self.destination(), second, first))
        return Statement(("{",), (once, *self.block(0, 1), again), ("}",))

    def other_depth(self) -> Statement:
        there = simple(atomic("cast", self.one_of("x", "y"), self.source()))
        outer, self.images = self.images, ["x", "y"]
        body = self.block(0, 2)
        result, self.images = self.source(), outer
        back = simple(atomic("cast", self.destination(), result))
        return Statement(("{",), (there, *body, back), ("}",))

    def temporary(self) -> Statement:
        name = self.fresh("t")
        head = "{", f"  {creation(name, self.source())}"
        first = simple(atomic(self.step_name(), name, self.source(), self.kernel()))
        self.images, self.latest = [*self.images, name], name
        body = (first, *self.block(1, 3)) if self.maybe(0.8) else self.block(1, 3)
        self.images = self.images[:-1]
        use = simple(atomic(self.one_of("xor", "add", "sub"), *self.flow(), name))
        return Statement(head, (*body, use), (f"  freia_common_destruct_data({name});", "}"))

    def call(self) -> Statement:
        arguments = ", ".join([*self.flow(2), self.constant(), "given", "found"])
        return simple(f"status |= HELPER_{self.chance.randrange(self.helper_count)}({arguments});")

    # ---- Control ----

    def loop(self) -> Statement:
        counter = self.fresh("i")
        bound = self.one_of("2", "3", "4", "given->counts[0] % 5", "given->counts[1] % 3")
        self.counters.append(counter)
        body = self.block(1, 3)
        if self.maybe(0.2):
            leave = simple(f"if ({self.condition()})", f"  {self.one_of('break', 'continue')};")
            body = (*body[:1], leave, *body[1:])
        self.counters.pop()
        head = f"for (uint32_t {counter} = 0; {counter} < {bound}; {counter}++) {{"
        return Statement((head,), body, ("}",))

    def branch(self) -> Statement:
        first = Statement((f"if ({self.condition()}) {{",), self.block(1, 2), ("}",))
        if self.maybe(0.5):
            return first
        otherwise = Statement(("} else {",), self.block(1, 2), ("}",))
        return replace(first, tail=tuple(otherwise.lines()))

    def early_return(self) -> Statement:
        leave = "return status | FREIA_TIMEOUT;" if self.is_helper else "return;"
        return simple(f"if (given->flags[0] && ({self.condition()}))", f"  {leave}")

    def swap(self) -> Statement:
        first, second = self.chance.sample("abc", 2)
        lines = [f"freia_data2d *held = {first};", f"{first} = {second};", f"{second} = held;"]
        return simple("{", *indented(lines), "}")

    # ---- Working areas ----

    def crop(self, image: str) -> str:
        x, y = self.one_of("0", "1", "2", "u0 % 3"), self.one_of("0", "1", "2")
        area = f"{image}->xStartWa + {x}, {image}->yStartWa + {y}"
        return f"freia_common_set_wa({image}, {area}, {image}->widthWa - 2, {image}->heightWa - 2);"

    def working_areas(self) -> Statement:
        """An unruly program may leave one image out, and then the calls that use it fail."""
        crops = [self.crop(image) for image in [*self.images, "x", "y"]]
        if self.is_unruly and self.maybe(0.3):
            crops.pop(self.chance.randrange(len(crops)))
        return simple("if (a->widthWa > 2 && a->heightWa > 2) {", *indented(crops), "}")

    def view(self) -> Statement:
        name = self.fresh("view")
        head = "{", f"  freia_data2d *{name} = freia_common_create_data_link({self.source()});"
        self.images = [*self.images, name]
        body = self.working_areas(), *self.block(2, 3)
        self.images = self.images[:-1]
        return Statement(head, body, (f"  freia_common_destruct_data_link({name});", "}"))

    # ---- Convergence ----

    def geodesic_step(self, marker: str, mask: str) -> tuple[list[str], bool]:
        """The step, and whether repeating it surely comes to rest."""
        name, limit = self.chance.choice([("dilate", "inf"), ("erode", "sup")])
        if self.maybe(0.3):
            shape = self.connexity(), self.one_of(*"11112", self.count())
            return [composed(f"geodesic_{name}", marker, marker, mask, *shape)], True
        shape = self.shape() | (CENTRE if self.maybe(0.85) else 0)
        kernel, rests = array(entries(shape)), bool(shape & CENTRE)
        if self.maybe(0.4):
            kernel, rests = f"freia_morpho_kernel_{self.one_of(*'468')}c", True
        if self.maybe(0.08):
            limit, rests = self.one_of("inf", "sup", "and", "subsat"), False
        spread = atomic(f"{name}_{self.one_of(*'8886')}c", marker, marker, kernel)
        steps = [spread, atomic(limit, marker, *self.chance.sample([marker, mask], 2))]
        return steps[::-1] if self.maybe(0.1) else steps, rests

    def shrinking_step(self, marker: str, total: str) -> tuple[list[str], bool]:
        """A distance transform: each step changes the total, even the last."""
        step = atomic(self.step_name(), marker, marker, array(entries(self.shape() | CENTRE)))
        add = atomic(self.one_of("add", "add", "addsat", "xor"), total, total, marker)
        return self.chance.choice([[step, add], [add, step]]), True

    def peeling_step(self, marker: str, total: str) -> tuple[list[str], bool]:
        """The sum of a mask's erosions, which has a closed form."""
        kernel = f"freia_morpho_kernel_{self.one_of(*'4886')}c"
        step = atomic("erode_8c", marker, marker, kernel)
        add = atomic("add", total, *self.chance.sample([total, marker], 2))
        return self.chance.choice([[step, add], [add, step]]), True

    def ones_and_zeros(self, marker: str, total: str) -> list[str]:
        least = self.one_of("1", "3", "20", "100")
        lines = [atomic("threshold", marker, marker, least, 32767, "true")]
        lines += [atomic("and_const", marker, marker, self.one_of(*"1111113"))]
        return lines + ([atomic("copy", total, marker)] if self.maybe(0.4) else [])

    def marker_near(self, marker: str, mask: str) -> list[str]:
        return self.chance.choice(
            [
                [],
                [atomic(self.one_of("inf", "sup"), marker, marker, mask)],
                [atomic(self.one_of("subsat_const", "addsat_const"), marker, mask, "20")],
                [composed(self.one_of("erode", "dilate"), marker, mask, 8, 2)],
            ]
        )

    def until_volume_rests(self, marker: str, step: list[str], bound: str) -> list[str]:
        name = self.one_of(*["global_vol"] * 10, "global_max")
        measure = atomic(name, marker, "&now")
        body = indented(["before = now;", *step, measure])
        start = ["int32_t now = 0, before = -1;", *([measure] if self.maybe(0.7) else [])]
        test = self.one_of(*["now != before"] * 4, "before != now", "now > before", "now < before")
        leave = [f"  if (!({test}{bound}))", "    break;"]
        loop = self.chance.choice(
            [
                ["do {", *body, f"}} while ({test}{bound});"],
                [f"while ({test}{bound}) {{", *body, "}"],
                ["for (;;) {", *body, *leave, "}"],
            ]
        )
        return [*start, *loop, *([f"{self.one_of(*VALUES)} = now;"] if self.maybe(0.3) else [])]

    def until_pixels_rest(self, marker: str, step: list[str], bound: str) -> list[str]:
        compare = [atomic("global_sad", marker, "previous", "&change")]
        if self.maybe(0.4):
            compare = [
                atomic("absdiff", "previous", "previous", marker),
                atomic(self.one_of("global_max", "global_vol"), "previous", "(int32_t *)&change"),
            ]
        body = indented([atomic("copy", "previous", marker), *step, *compare])
        loop = ["do {", *body, f"}} while (change != 0{bound});"]
        end = "freia_common_destruct_data(previous);"
        return [creation("previous", marker), "uint32_t change = 0;", *loop, end]

    def convergence(self) -> Statement:
        marker, other = self.chance.sample(self.images, 2)
        prepare, make_step = self.chance.choice(
            [
                *[(self.marker_near, self.geodesic_step)] * 4,
                (self.marker_near, self.shrinking_step),
                (self.ones_and_zeros, self.peeling_step),
            ]
        )
        step, rests = make_step(marker, other)
        is_sure = rests and not self.is_unruly and not self.is_helper
        bound = "" if is_sure and self.maybe(0.9) else f" && rounds < {self.one_of('3', '12')}"
        is_counted = self.maybe(0.25)
        step += ["rounds++;"] if bound or is_counted else []
        spell = self.until_volume_rests if self.maybe(0.7) else self.until_pixels_rest
        lines = ["uint32_t rounds = 0;", *prepare(marker, other)]
        lines += spell(marker, step, bound)
        lines += [f"{self.one_of(*NATURALS)} = rounds;"] if is_counted else []
        self.latest = marker
        return simple("{", *indented(lines), "}")

    # ---- Blocks ----

    def choices(self) -> dict[Callable[[], Statement], float]:
        """What may stand here, with its weight."""
        nests = self.nesting < NESTING_LIMIT
        has_all_images = "a" in self.images
        is_outermost = self.nesting == 1
        return {
            self.pointwise: 22,
            self.selection: 5,
            self.stencil: 8,
            self.convolution: 3,
            self.measure: 6,
            self.dependence: 4,
            self.correlation: 0.7 * has_all_images,
            self.composition: 7,
            self.composed_reconstruction: 3 * (not self.is_unruly),
            self.chain: 9,
            self.segmentation: 4,
            self.mask_tree: 4,
            self.identities: 6,
            self.convergence: 7,
            self.repetition: 4 * nests,
            self.temporary: 6 * nests,
            self.loop: 6 * nests,
            self.branch: 6 * nests,
            self.other_depth: 3 * (nests and has_all_images),
            self.call: 10 * (self.helper_count > 0),
            self.swap: (2 if self.counters else 0.5) * has_all_images,
            self.early_return: 1.5 * is_outermost,
            self.working_areas: 2 * (is_outermost and has_all_images),
            self.view: 15 * (is_outermost and has_all_images and self.is_unruly),
        }

    def block(self, least: int, most: int) -> tuple[Statement, ...]:
        self.nesting += 1
        choices = self.choices()
        count = self.chance.randint(least, most)
        makers = self.chance.choices(list(choices), list(choices.values()), k=count)
        body = tuple(make() for make in makers)
        self.nesting -= 1
        return body


def write_helper(chance: random.Random, index: int, *, is_unruly: bool) -> Statement:
    head = (
        f"static freia_status HELPER_{index}(freia_data2d *out, freia_data2d *first,",
        "    freia_data2d *second, int32_t v2, const struct given *given, struct found *found) {",
        *indented([PROLOGUE[0], "int32_t v0 = 1, v1 = 40;", PROLOGUE[2]]),
    )
    body = Writer(chance, ["out", "first", "second"], is_unruly=is_unruly).block(1, 3)
    return Statement(head, body, ("  return status;", "}"))


def random_program(seed: int) -> RandomProgram:
    chance = random.Random(seed)
    is_unruly = chance.random() < 0.12
    helper_count = chance.choice([0, 0, 0, 1, 1, 2])
    helpers = [write_helper(chance, index, is_unruly=is_unruly) for index in range(helper_count)]
    writer = Writer(chance, ["a", "b", "c", "d"], is_unruly=is_unruly)
    writer.helper_count = helper_count
    results = ["found->status = status;"]
    results += [f"found->values[{index}] = {name};" for index, name in enumerate(VALUES)]
    results += [f"found->naturals[{index}] = {name};" for index, name in enumerate(NATURALS)]
    kept = [line for line in results if chance.random() < 0.8]
    main = Statement(tuple(indented(PROLOGUE)), writer.block(2, 5), tuple(indented(kept)))
    return RandomProgram(seed, tuple(helpers), main, is_unruly)
