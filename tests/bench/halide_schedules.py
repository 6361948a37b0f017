"""Two schedules for any graph of Planes. Both give strips of rows to the threads.

"strips" computes each stage for the whole strip before the next; "sliding" computes one row of
each in turn, in circular buffers. In both, a stage that is only read along its row is computed
just before that row is used.
"""

from collections import defaultdict

import halide as hl
from halide_planes import Measure, Plane, Reuse, add, neutral, pad, width, x, y

SCHEDULES = ("strips", "sliding")
VECTOR_BYTES = 64

strip = hl.Var("strip")
strip_height = hl.Param(hl.Int(32), "strip_height")


def lanes(pixel: hl.Type) -> int:
    return VECTOR_BYTES // pixel.bytes()


def vectorize(func: hl.Func) -> hl.Func:
    return func.vectorize(x, lanes(func.types()[0]), hl.TailStrategy.ShiftInwards)


def consumers_first(results: list[Plane]) -> list[Plane]:
    order: list[Plane] = []

    def visit(plane: Plane) -> None:
        if plane not in order:
            for source in plane.sources:
                visit(source)
            order.append(plane)

    for result in results:
        visit(result)
    return order[::-1]


def place_stages(output: hl.Func, results: list[Plane], schedule: str) -> None:
    output.split(y, strip, y, strip_height, hl.TailStrategy.ShiftInwards).parallel(strip)

    # For each plane, the stages whose loops over y need it; None stands for the output.
    needed_by: dict[Plane, set[Plane | None]] = defaultdict(set, {r: {None} for r in results})
    for plane in consumers_first(results):
        loops = needed_by[plane]
        if plane.reuse != Reuse.NONE:
            vectorize(plane.func).align_storage(x, lanes(plane.type))
        if plane.reuse == Reuse.WITHIN_ROW and len(loops) == 1:
            (owner,) = loops
            plane.func.compute_at(owner.func if owner else output, y).hoist_storage(output, strip)
        elif plane.reuse != Reuse.NONE:
            level = y if schedule == "sliding" else strip
            plane.func.store_at(output, strip).compute_at(output, level)
            loops = {plane}
        for source in plane.sources:
            needed_by[source] |= loops


def schedule_images(results: list[Plane], schedule: str) -> hl.Func:
    output = hl.Func("output")
    output[x, y] = tuple(result.here for result in results)
    place_stages(vectorize(output), results, schedule)
    return output


def reduce_row(measure: Measure, output: hl.Func) -> hl.Expr:
    """Accumulates whole vectors, and reduces across the lanes once a row."""
    combine, plane = measure.combine, pad(measure.combine, measure.plane, rows=False)
    count = lanes(plane.type)
    wide = plane.type.with_bits(2 * plane.type.bits()) if combine is add else plane.type
    vector, lane = hl.RDom([(0, (width + count - 1) // count)]), hl.RDom([(0, count)])

    partial, total = hl.Func(), hl.Func()
    partial[x, y] = neutral(combine, wide)
    partial[x, y] = combine(partial[x, y], hl.cast(wide, plane.func[vector.x * count + x, y]))
    total[y] = hl.i32(neutral(combine, wide))
    total[y] = combine(total[y], hl.i32(partial[lane.x, y]))

    partial.compute_at(output, y).bound(x, 0, count).vectorize(x).update().vectorize(x)
    total.compute_at(output, y).update().atomic().vectorize(lane.x)
    return total[y]


def schedule_measures(measures: list[Measure], schedule: str) -> hl.Func:
    output = hl.Func("output")
    output[y] = tuple(reduce_row(measure, output) for measure in measures)
    for measure in measures:
        measure.plane.share()
    place_stages(output, [measure.plane for measure in measures], schedule)
    return output
