// A maze as it lies on the screen: upright, or turned a quarter clockwise to suit a tall window.

/** @type {Record<string, string | undefined>} For each way on a turned screen, the maze's own. */
const TURNED = { N: "W", E: "N", S: "E", W: "S" };

export class Plan {
  /** @param {import("../rules/maze.js").Maze} maze @param {boolean} turned */
  constructor(maze, turned) {
    this.maze = maze;
    this.turned = turned;
    this.width = turned ? maze.height : maze.width;
    this.height = turned ? maze.width : maze.height;
  }

  /** @param {number} tile */
  spot(tile) {
    const [x, y] = [tile % this.maze.width, Math.floor(tile / this.maze.width)];
    return this.turned ? { x: this.width - 1 - y, y: x } : { x, y };
  }

  /** Undefined outside the maze. @param {number} x @param {number} y */
  kind(x, y) {
    if (x < 0 || y < 0 || x >= this.width || y >= this.height) return undefined;
    return this.maze.tiles[
      this.turned ? (this.width - 1 - x) * this.height + y : y * this.width + x
    ];
  }

  /** The step that goes this way on the screen. @param {string} way */
  step(way) {
    return (this.turned && TURNED[way]) || way;
  }
}
