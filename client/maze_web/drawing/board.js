// One frame of a race on the canvas.

import { pixels, planFor, viewOf } from "./camera.js";
import { Glide } from "./glide.js";
import { Ground } from "./ground.js";
import { circle, MOST_TRAIL, roundedRect, trace } from "./marks.js";
import { drawMinimap, drawPointer } from "./minimap.js";
import { Overview } from "./overview.js";
import { palette, reducedMotion } from "./palette.js";
import { Plan } from "./plan.js";
import { drawRacers, racerRadius } from "./racers.js";
import { stampCharacter } from "./sprites.js";
import { drawBurst, drawFlag, drawTargets } from "./targets.js";

const MOST_PIXELS = 3840 * 2160;

/**
 * @typedef {object} Trail
 * @property {number} id
 * @property {number[]} tiles
 * @property {string} colour
 *
 * @typedef {object} Scene
 * @property {import("../core/race.js").Race} race
 * @property {number} clockMs
 * @property {import("./racers.js").Figure[]} racers
 * @property {number | null} ownId
 * @property {number | null} focusId Who stands out, and whom the camera follows.
 * @property {Trail[]} trails
 * @property {number[] | null} [route]
 * @property {{tile: number, colour: string}[]} [flags]
 * @property {{tile: number, fraction: number}} [burst] Where a gem has just been picked up.
 * @property {{gem: number, pose: import("./characters.js").Pose}[]} [fetched] Gems that have been
 *   taken for a team. Each leaves its taker's face behind.
 * @property {boolean} [whole] Whether all of the maze stays in view, whoever is followed.
 * @property {boolean} [upright] Whether it is never turned to suit the window.
 * @property {(context: CanvasRenderingContext2D, view: View) => void} [paint] Draws on the floor.
 * @property {boolean} [tags] Whether racers are named.
 * @property {boolean} [beacon] Whether to draw the eye to the one followed, as in a countdown.
 *
 * @typedef {import("./camera.js").View} View
 * @typedef {import("./camera.js").Spot} Spot
 */

export class Board {
  swapped = false; // whether the player has asked for the other zoom
  /** @type {View | null} Of the last frame. */
  view = null;
  #canvas;
  #context;
  #unit = 1;
  #plannedWidth = 0;
  #glide = new Glide();
  /** @type {import("./racers.js").Placed[]} */
  #racers = [];
  /** @type {Ground | null} */
  #ground = null;
  /** @type {Overview | null} */
  #overview = null;

  /** @param {HTMLCanvasElement} canvas @param {() => void} redraw @param {AbortSignal} signal */
  constructor(canvas, redraw, signal) {
    this.#canvas = canvas;
    this.#context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
    const observer = new ResizeObserver(([{ contentRect }]) => {
      const { width, height } = contentRect;
      const ratio = Math.min(devicePixelRatio, Math.sqrt(MOST_PIXELS / (width * height)));
      const rem = Number.parseFloat(getComputedStyle(document.documentElement).fontSize);
      this.#unit = (ratio * rem) / 16;
      canvas.width = Math.round(width * ratio);
      canvas.height = Math.round(height * ratio);
      redraw();
    });
    observer.observe(canvas);
    signal.addEventListener("abort", () => observer.disconnect());
    matchMedia("(prefers-color-scheme: dark)").addEventListener("change", redraw, { signal });
  }

  /** The racer nearest to a click, if any is near it. @param {MouseEvent} click */
  racerAt({ offsetX, offsetY }) {
    const { view } = this;
    if (!view) return null;
    const ratio = this.#canvas.width / this.#canvas.clientWidth;
    let best = { id: /** @type {number | null} */ (null), gap: racerRadius(view) + 28 * view.unit };
    for (const racer of this.#racers) {
      const [x, y] = pixels(view, racer);
      const gap = Math.hypot(x - offsetX * ratio, y - offsetY * ratio);
      if (gap < best.gap) best = { id: racer.id, gap };
    }
    return best.id;
  }

  /** Returns whether another frame is needed. @param {Scene} scene @param {number} nowMs */
  draw(scene, nowMs) {
    const { width, height } = this.#canvas;
    if (!width || !height) return false;
    const { race, focusId } = scene;
    const [context, size] = [this.#context, { width, height, unit: this.#unit }];
    const plan = scene.upright ? new Plan(race.maze, false) : this.#planFor(race.maze, size);
    const spots = this.#glide.advance(plan, scene.racers, scene.ownId, nowMs);
    const focus = spots.get(focusId ?? -1);
    const view = viewOf(plan, size, scene.whole ? undefined : focus, this.swapped);
    this.view = view;
    this.#racers = scene.racers
      .map((racer) => ({
        .../** @type {import("./glide.js").Gliding} */ (spots.get(racer.id)),
        ...racer,
      }))
      .sort((one, other) => Number(other.id === focusId) - Number(one.id === focusId));
    context.clearRect(0, 0, width, height);
    context.lineCap = context.lineJoin = "round";
    context.textAlign = "center";
    context.textBaseline = "middle";
    this.#drawGround(race, view);
    scene.paint?.(context, view);
    this.#drawTrails(scene, view, spots);
    this.#drawRoute(scene.route, view, palette().route);
    this.#drawRoute(race.results ? null : race.hint?.tiles, view, palette().goal);
    if (race.fog && focus) this.#dimOutOfSight(race.fog, view, focus);
    let held = focus && !scene.whole ? race.heldBy(focusId) : null;
    for (const { gem } of scene.fetched ?? []) held = (held ?? 0) | (1 << gem);
    this.#drawTargets(scene, view, held);
    if (scene.beacon && focus) this.#drawBeacon(view, focus, nowMs);
    drawRacers(context, view, this.#racers, { focusId, tags: Boolean(scene.tags) });
    if (focus && !view.whole) this.#drawGuides(scene, view, focus, held ?? 0);
    return this.#glide.moving || (Boolean(scene.beacon || scene.burst) && !reducedMotion.matches);
  }

  /** A maze is not turned again just because controls have come or gone under it.
   * @param {Plan["maze"]} maze @param {import("./camera.js").Size} size */
  #planFor(maze, size) {
    const before = this.view?.plan;
    if (before?.maze === maze && size.width === this.#plannedWidth) return before;
    this.#plannedWidth = size.width;
    return planFor(maze, size);
  }

  /** @param {Scene["race"]} race @param {View} view */
  #picture(race, { plan }) {
    if (!this.#overview?.suits(race, plan, palette())) {
      this.#overview = new Overview(race, plan, palette());
    }
    return this.#overview.update();
  }

  /** @param {Scene["race"]} race @param {View} view */
  #drawGround(race, view) {
    const { plan, x, y, scale } = view;
    if (scale < 4) {
      const picture = this.#picture(race, view);
      this.#context.drawImage(picture, x, y, plan.width * scale, plan.height * scale);
      return;
    }
    if (!this.#ground?.suits(race, view, palette()))
      this.#ground = new Ground(race, view, palette());
    this.#ground.draw(this.#context, view);
  }

  /** Several lie side by side, so that a corridor shows all who used it.
   * @param {Scene} scene @param {View} view @param {Map<number, Spot>} spots */
  #drawTrails({ trails, focusId }, view, spots) {
    const context = this.#context;
    const thickness = Math.max(view.scale, 4 * view.unit);
    const lanes = Math.min(trails.length, 6);
    const followed = trails.filter(({ id }) => id === focusId);
    [...trails.filter(({ id }) => id !== focusId), ...followed].forEach((trail, index) => {
      const bold = trail.id === focusId || lanes === 1;
      const aside = bold ? 0 : (((index % lanes) + 0.5) / lanes - 0.5) * view.scale;
      const lane = { ...view, x: view.x + aside, y: view.y + aside };
      trace(context, lane, trail.tiles, Math.max(trail.tiles.length - MOST_TRAIL, 0));
      const head = spots.get(trail.id);
      if (head && trail.tiles.length) context.lineTo(...pixels(lane, head));
      context.strokeStyle = trail.colour;
      context.lineWidth = thickness * (bold ? 0.42 : Math.min(0.26, 0.95 / lanes));
      context.globalAlpha = bold || !followed.length ? 1 : 0.6;
      context.stroke();
    });
    context.globalAlpha = 1;
  }

  /** @param {number[] | null | undefined} route @param {View} view @param {string} colour */
  #drawRoute(route, view, colour) {
    if (!route) return;
    const context = this.#context;
    const thickness = Math.max(view.scale, 4 * view.unit);
    trace(context, view, route);
    context.strokeStyle = colour;
    context.lineWidth = thickness * 0.36;
    context.setLineDash(view.scale < 4 ? [] : [0.01, thickness * 0.66]);
    context.stroke();
    context.setLineDash([]);
  }

  /** @param {number} fog @param {View} view @param {Spot} focus */
  #dimOutOfSight(fog, view, focus) {
    const context = this.#context;
    const [x, y] = pixels(view, focus);
    const reach = (fog + 0.5) * view.scale;
    context.beginPath();
    context.rect(view.x, view.y, view.plan.width * view.scale, view.plan.height * view.scale);
    roundedRect(context, x - reach, y - reach, 2 * reach, 2 * reach, view.scale * 0.7);
    context.globalCompositeOperation = "source-atop";
    context.fillStyle = `${palette().fog}70`;
    context.fill("evenodd");
    context.globalCompositeOperation = "source-over";
  }

  /** @param {Scene} scene @param {View} view @param {number | null} held */
  #drawTargets({ race, clockMs, burst, flags, fetched }, view, held) {
    const radius = Math.max(view.scale * 0.78, 8 * view.unit);
    /** @param {number} tile */
    const place = (tile) => pixels(view, view.plan.spot(tile));
    for (const { tile, colour } of flags ?? [])
      drawFlag(this.#context, ...place(tile), radius, colour);
    this.#context.globalAlpha = 0.6;
    for (const { gem, pose } of fetched ?? []) {
      stampCharacter(this.#context, ...place(race.maze.gems[gem]), radius * 0.5, pose);
    }
    this.#context.globalAlpha = 1;
    drawTargets(this.#context, { race, held, clockMs }, place, radius);
    if (!burst || reducedMotion.matches) return;
    this.#context.fillStyle = palette().gem;
    drawBurst(this.#context, ...place(burst.tile), 3.5 * radius, burst.fraction);
  }

  /** @param {View} view @param {Spot} focus @param {number} nowMs */
  #drawBeacon(view, focus, nowMs) {
    const context = this.#context;
    const fraction = reducedMotion.matches ? 0.5 : (nowMs % 1000) / 1000;
    context.globalAlpha = 0.25 + 0.75 * fraction;
    context.strokeStyle = palette().ink;
    context.lineWidth = 4 * view.unit;
    circle(context, ...pixels(view, focus), view.scale + 60 * view.unit * (1 - fraction));
    context.stroke();
    context.globalAlpha = 1;
  }

  /** @param {Scene} scene @param {View} view @param {Spot} focus @param {number} held */
  #drawGuides({ race, clockMs }, view, focus, held) {
    const context = this.#context;
    drawMinimap(context, this.#picture(race, view), view, { race, held, clockMs }, this.#racers);
    const target = race.nearestTarget(this.#racers[0].tile, held);
    if (target === undefined) return;
    const [from, to] = [pixels(view, focus), pixels(view, view.plan.spot(target))];
    context.fillStyle = race.maze.goals.has(target) ? palette().goal : palette().gem;
    context.strokeStyle = palette().floor;
    drawPointer(context, { x: from[0], y: from[1] }, { x: to[0], y: to[1] }, view.unit);
  }
}
