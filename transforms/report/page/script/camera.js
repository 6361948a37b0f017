// A window on a drawing, to drag and zoom, with a small map of the whole.

const DRAG_THRESHOLD = 4; // pixels
const CROWDED_ABOVE = 600; // edges
const ZOOM_STEP = 1.5;

/**
 * A plain wheel must go on scrolling the page. A pinch arrives as a wheel with Ctrl.
 * @param {HTMLElement} subject
 * @param {(factor: number, at: Point) => void} zoom
 */
function onZoomWheel(subject, zoom) {
  /** @param {WheelEvent} event */
  const turn = (event) => {
    if (!event.ctrlKey && !event.metaKey && !subject.closest(".expanded")) return;
    event.preventDefault();
    const { left, top } = subject.getBoundingClientRect();
    const factor = ZOOM_STEP ** -Math.max(-1, Math.min(event.deltaY / 60, 1));
    zoom(factor, { x: event.clientX - left, y: event.clientY - top });
  };
  subject.addEventListener("wheel", turn, { passive: false });
}

/** @param {(factor: number) => void} zoom */
function zoomButtons(zoom) {
  return [
    button("−", "Zoom out (Ctrl and the wheel)", () => zoom(1 / ZOOM_STEP)),
    button("+", "Zoom in (Ctrl and the wheel)", () => zoom(ZOOM_STEP)),
  ];
}

class Camera {
  constructor() {
    this.scene = shape("g", {});
    this.map = shape("svg", { class: "map" });
    this.outline = shape("rect", { class: "outline" });
    this.canvas = shape("svg", { class: "canvas" }, this.scene);
    this.root = element("div", "frame", this.canvas, this.map);
    this.size = { width: 1, height: 1 };
    this.centre = { x: 0, y: 0 };
    this.scale = 1;
    /** @type {PointerEvent | null} */
    this.grip = null; // where the pointer last was, while it is down
    this.wasDragged = false;
    onZoomWheel(this.root, (factor, at) => this.zoom(factor, at));
    this.canvas.addEventListener("pointerdown", (event) => {
      this.grip = event;
      this.wasDragged = false;
    });
    this.canvas.addEventListener("pointermove", (event) => this.drag(event));
    this.map.addEventListener("pointerdown", (event) => this.jump(event));
    this.map.addEventListener("pointermove", (event) => this.jump(event));
  }

  get frame() {
    return { width: this.root.clientWidth, height: this.root.clientHeight };
  }

  /** @param {Drawing} drawing */
  load({ layout, sizes, boxes, bundles }) {
    const blots = layout.centres.map(({ x, y }, index) => {
      const { width, height } = sizes[index];
      return `M${x - width / 2},${y - height / 2}h${width}v${height}h${-width}z`;
    });
    this.size = layout;
    this.root.classList.toggle("crowded", bundles.length > CROWDED_ABOVE);
    this.scene.replaceChildren();
    fill(this.scene, [bundles, boxes]);
    this.map.replaceChildren(shape("path", { d: blots.join("") }), this.outline);
    setAttributes(this.map, { viewBox: `0 0 ${layout.width} ${layout.height}` });
  }

  /**
   * It looks no further than the drawing's edges.
   * @param {Point} centre
   * @param {number} scale
   */
  look(centre, scale) {
    const least = fittingScale(this.size, this.frame);
    this.scale = Math.max(least, Math.min(scale, 3));
    const [width, height] = [this.frame.width / this.scale, this.frame.height / this.scale];
    /** @type {(wish: number, seen: number, whole: number) => number} */
    const start = (wish, seen, whole) =>
      seen >= whole ? (whole - seen) / 2 : Math.max(0, Math.min(wish - seen / 2, whole - seen));
    const [x, y] = [
      start(centre.x, width, this.size.width),
      start(centre.y, height, this.size.height),
    ];
    this.centre = { x: x + width / 2, y: y + height / 2 };
    setAttributes(this.scene, { transform: `scale(${this.scale}) translate(${-x},${-y})` });
    setAttributes(this.outline, { x, y, width, height });
    this.root.classList.toggle("partial", this.scale > least * 1.01);
  }

  /**
   * Looks from a point near the frame's edge towards the middle of the drawing.
   * @param {Point} start
   * @param {number} scale
   */
  open(start, scale) {
    /** @type {(from: number, whole: number, seen: number) => number} */
    const towards = (from, whole, seen) => {
      const reach = (0.35 * seen) / (scale || 1);
      return from + Math.max(-reach, Math.min(whole / 2 - from, reach));
    };
    const x = towards(start.x, this.size.width, this.frame.width);
    this.look({ x, y: towards(start.y, this.size.height, this.frame.height) }, scale);
  }

  fit() {
    this.look(this.centre, 0);
  }

  /**
   * @param {number} factor
   * @param {Point} at the point of the frame that stays still
   */
  zoom(factor, at = { x: this.frame.width / 2, y: this.frame.height / 2 }) {
    const shift = (1 - this.scale / Math.min(this.scale * factor, 3)) / this.scale;
    const x = this.centre.x + (at.x - this.frame.width / 2) * shift;
    const y = this.centre.y + (at.y - this.frame.height / 2) * shift;
    this.look({ x, y }, this.scale * factor);
  }

  /** @param {PointerEvent} event */
  drag(event) {
    if (!event.buttons || !this.grip) return;
    const [right, down] = [event.clientX - this.grip.clientX, event.clientY - this.grip.clientY];
    if (!this.wasDragged && Math.hypot(right, down) < DRAG_THRESHOLD) return;
    this.canvas.setPointerCapture(event.pointerId);
    this.grip = event;
    this.wasDragged = true;
    const { centre, scale } = this;
    this.look({ x: centre.x - right / scale, y: centre.y - down / scale }, scale);
  }

  /** @param {PointerEvent} event */
  jump({ buttons, clientX, clientY }) {
    const matrix = this.map.getScreenCTM();
    if (buttons && matrix)
      this.look(new DOMPoint(clientX, clientY).matrixTransform(matrix.inverse()), this.scale);
  }
}
