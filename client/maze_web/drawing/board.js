// One frame of a race on the canvas.

import { initial } from "../core/formatting.js";
import { viewOf } from "./camera.js";
import { Glide } from "./glide.js";
import { Ground } from "./ground.js";
import { circle, MOST_TRAIL, racerMark, roundedRect, trace } from "./marks.js";
import { drawMinimap, drawPointer } from "./minimap.js";
import { Overview } from "./overview.js";
import { palette, racerColour, reducedMotion } from "./palette.js";
import { drawTags } from "./tags.js";
import { drawBurst, drawTargets } from "./targets.js";

const MOST_PIXELS = 3840 * 2160;

/**
 * @typedef {object} Scene
 * @property {import("../core/race.js").Race} race
 * @property {import("../core/ranking.js").Rank[]} ranks
 * @property {number | null} ownId
 * @property {number | null} focusId Whom the camera follows, and whose trail it is.
 * @property {number[] | null} trail
 * @property {number[] | null} route
 * @property {{tile: number, fraction: number}} [burst] Where a gem has just been picked up.
 * @property {boolean} tags Whether racers are named.
 * @property {boolean} beacon Whether to draw the eye to the start, as in a countdown.
 *
 * @typedef {import("./camera.js").View} View
 * @typedef {{x: number, y: number}} Spot
 */

export class Board {
  swapped = false; // whether the player has asked for the other zoom
  zoomable = false;
  #canvas;
  #context;
  #unit = 1;
  #glide = new Glide();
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

  /** Returns whether another frame is needed. @param {Scene} scene @param {number} nowMs */
  draw(scene, nowMs) {
    const { width, height } = this.#canvas;
    if (!width || !height) return false;
    const { race } = scene;
    const context = this.#context;
    const spots = this.#glide.advance(race.maze, scene.ranks, scene.ownId, nowMs);
    const focus = spots.get(scene.focusId ?? -1);
    const view = viewOf(race.maze, { width, height, unit: this.#unit }, focus, this.swapped);
    this.zoomable = view.zoomable;
    context.clearRect(0, 0, width, height);
    context.lineCap = context.lineJoin = "round";
    context.textAlign = "center";
    context.textBaseline = "middle";
    this.#drawGround(race, view);
    this.#drawLines(scene, view, focus);
    if (race.fog && focus) this.#dimOutOfSight(race, view, focus);
    const held = focus ? race.heldBy(scene.focusId) : null;
    this.#drawTargets(scene, view, held);
    if (scene.beacon) this.#drawBeacon(race, view, nowMs);
    const racers = this.#racers(scene, spots);
    this.#drawRacers(scene, view, racers);
    if (focus && !view.whole) this.#drawGuides(race, view, focus, racers, held ?? 0);
    return this.#glide.moving || (Boolean(scene.beacon || scene.burst) && !reducedMotion.matches);
  }

  /** @param {Scene["race"]} race */
  #picture(race) {
    if (!this.#overview?.suits(race, palette())) this.#overview = new Overview(race, palette());
    return this.#overview.update();
  }

  /** @param {Scene["race"]} race @param {View} view */
  #drawGround(race, view) {
    const { x, y, scale } = view;
    if (scale < 4) {
      const { width, height } = race.maze;
      this.#context.drawImage(this.#picture(race), x, y, width * scale, height * scale);
      return;
    }
    if (!this.#ground?.suits(race, scale, palette())) {
      this.#ground = new Ground(race, scale, palette());
    }
    this.#ground.draw(this.#context, view);
  }

  /** @param {Scene} scene @param {View} view @param {Spot | undefined} focus */
  #drawLines({ race, trail, route }, view, focus) {
    const context = this.#context;
    const thickness = Math.max(view.scale, 4 * this.#unit);
    if (trail) {
      trace(context, view, race.maze.width, trail, Math.max(trail.length - MOST_TRAIL, 0));
      if (focus && trail.length) context.lineTo(...pixels(view, focus));
      context.strokeStyle = palette().trail;
      context.lineWidth = thickness * (route ? 0.62 : 0.4);
      context.stroke();
    }
    if (route) {
      trace(context, view, race.maze.width, route);
      context.strokeStyle = palette().route;
      context.lineWidth = thickness * 0.36;
      context.setLineDash(view.scale < 4 ? [] : [0.01, thickness * 0.66]);
      context.stroke();
      context.setLineDash([]);
    }
  }

  /** @param {Scene["race"]} race @param {View} view @param {Spot} focus */
  #dimOutOfSight({ maze, fog }, view, focus) {
    const context = this.#context;
    const [x, y] = pixels(view, focus);
    const reach = (fog + 0.5) * view.scale;
    context.beginPath();
    context.rect(view.x, view.y, maze.width * view.scale, maze.height * view.scale);
    roundedRect(context, x - reach, y - reach, 2 * reach, 2 * reach, view.scale * 0.7);
    context.globalCompositeOperation = "source-atop";
    context.fillStyle = `${palette().fog}80`;
    context.fill("evenodd");
    context.globalCompositeOperation = "source-over";
  }

  /** @param {Scene} scene @param {View} view @param {number | null} held */
  #drawTargets({ race: { maze }, burst }, view, held) {
    const radius = Math.max(view.scale * 0.78, 8 * this.#unit);
    /** @param {number} tile */
    const place = (tile) =>
      pixels(view, { x: tile % maze.width, y: Math.floor(tile / maze.width) });
    drawTargets(this.#context, palette(), maze, held, place, radius);
    if (!burst || reducedMotion.matches) return;
    this.#context.fillStyle = palette().gem;
    drawBurst(this.#context, ...place(burst.tile), 3.5 * radius, burst.fraction);
  }

  /** @param {Scene["race"]} race @param {View} view @param {number} nowMs */
  #drawBeacon({ maze }, view, nowMs) {
    const context = this.#context;
    const [x, y] = maze.point(maze.start);
    const fraction = reducedMotion.matches ? 0.5 : (nowMs % 1000) / 1000;
    context.globalAlpha = 0.25 + 0.75 * fraction;
    context.strokeStyle = palette().you;
    context.lineWidth = 3 * this.#unit;
    circle(context, ...pixels(view, { x, y }), view.scale + 40 * this.#unit * (1 - fraction));
    context.stroke();
    context.globalAlpha = 1;
  }

  /** Those in sight, the one followed first. @param {Scene} scene @param {Map<number, Spot>} spots */
  #racers({ ranks, ownId, focusId }, spots) {
    const racers = [];
    for (const { player } of ranks) {
      const spot = spots.get(player.id);
      if (!spot) continue;
      const racer = { x: spot.x, y: spot.y, player, colour: racerColour(player.id, ownId) };
      if (player.id === focusId) racers.unshift(racer);
      else racers.push(racer);
    }
    return racers;
  }

  /**
   * @param {Scene} scene @param {View} view
   * @param {(Spot & {player: import("../core/messages.js").Player, colour: string})[]} racers
   */
  #drawRacers({ ownId, focusId, tags }, view, racers) {
    const context = this.#context;
    const radius = Math.max(view.scale * 0.6, 5.5 * this.#unit);
    const shown = [];
    const covered = new Set(); // in a crowd, most marks would be hidden under another
    for (const { x, y, player, colour } of racers) {
      const inView = x >= view.left - 1 && x <= view.right + 1 && y >= view.top - 1;
      // The goal stays in sight under those who have reached it.
      const home = player.place && player.id !== focusId;
      if (!inView || y > view.bottom + 1 || home) continue;
      const [left, top] = pixels(view, { x, y });
      const cell = Math.round((2 * top) / radius) * 8192 + Math.round((2 * left) / radius);
      shown.push({ x: left, y: top, name: player.name, colour, player, hidden: covered.has(cell) });
      covered.add(cell);
    }
    if (tags) drawTags(context, palette(), shown, radius, 13 * this.#unit);
    context.font = `800 ${radius * 1.2}px ${palette().font}`;
    for (const { x, y, player, colour, hidden } of shown.reverse()) {
      if (hidden) continue;
      const own = player.id === ownId;
      context.globalAlpha = player.connected && !player.ghost ? 1 : 0.45;
      const letter = own ? null : initial(player.name);
      racerMark(context, palette(), { x, y, radius: radius * (own ? 1.1 : 1), colour, letter });
    }
    context.globalAlpha = 1;
  }

  /**
   * @param {Scene["race"]} race @param {View} view @param {Spot} focus
   * @param {(Spot & {colour: string})[]} racers @param {number} held
   */
  #drawGuides(race, view, focus, racers, held) {
    const context = this.#context;
    drawMinimap(
      context,
      palette(),
      this.#picture(race),
      view,
      { maze: race.maze, held },
      racers,
      this.#unit,
    );
    const [x, y] = race.nearestTarget(focus, held);
    const [from, to] = [pixels(view, focus), pixels(view, { x, y })];
    context.fillStyle = race.maze.gemsLeft(held).length ? palette().gem : palette().goal;
    context.strokeStyle = palette().floor;
    drawPointer(context, { x: from[0], y: from[1] }, { x: to[0], y: to[1] }, this.#unit);
  }
}

/** The middle of a tile. @param {View} view @param {Spot} spot @returns {[number, number]} */
function pixels(view, { x, y }) {
  return [view.x + (x + 0.5) * view.scale, view.y + (y + 0.5) * view.scale];
}
