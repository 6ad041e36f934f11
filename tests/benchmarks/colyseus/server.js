// Usage: node server.js SEATS. It prints its address, and serves its totals over HTTP.

import { createServer } from "node:http";

import { Server } from "@colyseus/core";
import { Encoder } from "@colyseus/schema";
import { WebSocketTransport } from "@colyseus/ws-transport";

import { RaceRoom, totals } from "./room.js";

const BACKLOG = 4096;
const STATE_BYTES_A_SEAT = 64;

// Every room has buffers of this size, so it is raised only as far as the whole state needs.
Encoder.BUFFER_SIZE = Math.max(Encoder.BUFFER_SIZE, Number(process.argv[2]) * STATE_BYTES_A_SEAT);

const http = createServer((_request, response) => response.end(JSON.stringify(totals)));
const server = new Server({ transport: new WebSocketTransport({ server: http }), greet: false });
server.define("race", RaceRoom);
await server.listen(0, "127.0.0.1", BACKLOG);
console.log(`ws://127.0.0.1:${http.address().port}`);
