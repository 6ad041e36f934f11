// A race as one would build it on Colyseus: walls and pace are checked, and the state is synced.

import { Room } from "@colyseus/core";
import { schema } from "@colyseus/schema";

const HEADINGS = { N: [0, -1], E: [1, 0], S: [0, 1], W: [-1, 0] };
const TICK_MS = 50;
const LAG_MADE_GOOD_MS = 250;
const MAX_WAITING_STEPS = 1024;

// "number" takes one byte for a small value, which makes the patches as short as they can be.
const Racer = schema({ x: "number", y: "number", seq: "number", name: "string" });
const Race = schema({ racers: { map: Racer } });

export const totals = { steps: 0, refusals: 0 };

export class RaceRoom extends Room {
  onCreate({ seats, course }) {
    this.maxClients = seats;
    this.course = course;
    this.tiles = Buffer.from(course.tiles, "base64");
    this.ready = new Set();
    this.behind = new Set(); // the seats that have steps waiting
    this.state = new Race();
    this.patchRate = TICK_MS;
    this.onMessage("ready", (client) => this.onReady(client));
    this.onMessage("move", (client, move) => this.onMove(client, move));
  }

  onJoin(client, { name }) {
    const [x, y] = this.course.start;
    const racer = new Racer().assign({ x, y, seq: 0, name });
    this.state.racers.set(client.sessionId, racer);
    client.userData = { client, racer, waiting: [], due: 1000 / this.course.speed };
    client.send("course", this.course);
  }

  onLeave(client) {
    this.state.racers.delete(client.sessionId);
    this.ready.delete(client);
    this.behind.delete(client.userData);
  }

  onReady(client) {
    this.ready.add(client);
    if (this.zero === undefined && this.ready.size === this.clients.length) {
      this.zero = performance.now();
      this.broadcast("racing");
    }
  }

  onMove(client, { seq, steps }) {
    const seat = client.userData;
    if (this.zero === undefined || seat.finished) return;
    const next = seat.racer.seq + seat.waiting.length + 1;
    const wellFormed = seq === next && typeof steps === "string" && /^[NESW]*$/.test(steps);
    if (!wellFormed || seat.waiting.length + steps.length > MAX_WAITING_STEPS) {
      client.leave();
      return;
    }
    const now = performance.now() - this.zero;
    for (const heading of steps) seat.waiting.push({ heading, arrival: now });
    this.advance(seat, now);
    if (seat.waiting.length) this.behind.add(seat);
  }

  onBeforePatch() {
    for (const seat of this.behind) {
      this.advance(seat, performance.now() - this.zero);
      if (!seat.waiting.length) this.behind.delete(seat);
    }
  }

  advance(seat, now) {
    while (seat.waiting.length && seat.due <= now) {
      const { heading, arrival } = seat.waiting.shift();
      seat.due = Math.max(seat.due, arrival - LAG_MADE_GOOD_MS) + 1000 / this.course.speed;
      this.step(seat, heading);
    }
  }

  step(seat, heading) {
    const { racer } = seat;
    const { width, goals } = this.course;
    const x = racer.x + HEADINGS[heading][0];
    const y = racer.y + HEADINGS[heading][1];
    racer.seq += 1;
    totals.steps += 1;
    if (x < 0 || x >= width || this.tiles[y * width + x] !== 0) {
      totals.refusals += 1;
      seat.client.send("refused", { seq: racer.seq });
      return;
    }
    racer.x = x;
    racer.y = y;
    if (goals.includes(y * width + x)) {
      seat.finished = true;
      seat.waiting.length = 0;
      this.broadcast("finished", { id: seat.client.sessionId });
    }
  }
}
