// A whole maze at one pixel to a tile, for the minimap and for mazes too large to draw as lines.

export class Overview {
  canvas = document.createElement("canvas");
  #context = /** @type {CanvasRenderingContext2D} */ (this.canvas.getContext("2d"));
  #race;
  #plan;
  #colours;
  #fog;
  #revealed;

  /** @param {import("../core/race.js").Race} race @param {import("./plan.js").Plan} plan
   * @param {import("./palette.js").Palette} colours */
  constructor(race, plan, colours) {
    this.#plan = plan;
    this.#race = race;
    this.#colours = colours;
    this.#fog = race.fog;
    this.#revealed = race.revealed.length;
    const { width, height } = plan;
    this.canvas.width = width;
    this.canvas.height = height;
    const inks = new Uint32Array(new Uint8Array(this.#byKind().flatMap(channels)).buffer);
    const image = this.#context.createImageData(width, height);
    const pixels = new Uint32Array(image.data.buffer);
    for (let y = 0; y < height; y++) {
      for (let x = 0; x < width; x++) pixels[y * width + x] = inks[plan.kind(x, y) ?? 0];
    }
    this.#context.putImageData(image, 0, 0);
  }

  /** @param {import("../core/race.js").Race} race @param {import("./plan.js").Plan} plan
   * @param {object} colours */
  suits(race, plan, colours) {
    const same = race === this.#race && plan.turned === this.#plan.turned;
    return same && race.fog === this.#fog && colours === this.#colours;
  }

  /** Paint what fog has shown since the last call. */
  update() {
    const { maze, revealed } = this.#race;
    for (; this.#revealed < revealed.length; this.#revealed++) {
      const tile = revealed[this.#revealed];
      const { x, y } = this.#plan.spot(tile);
      this.#context.fillStyle = this.#byKind()[maze.tiles[tile]];
      this.#context.fillRect(x, y, 1, 1);
    }
    return this.canvas;
  }

  #byKind() {
    return [this.#colours.floor, this.#colours.wallShade, this.#colours.fog];
  }
}

/** @param {string} colour As #rrggbb. */
function channels(colour) {
  return [...[1, 3, 5].map((at) => Number.parseInt(colour.slice(at, at + 2), 16)), 255];
}
