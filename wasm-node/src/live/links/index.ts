export { isOpen, KeptSocket, serveKeptSocket } from "./kept-socket.ts";
export { type ByteStream, type FrameListener, type Link, Links } from "./link.ts";
export { SerialLink } from "./serial-link.ts";
export { WebSocketLink } from "./websocket-link.ts";
export { bigEndian16, XBeeLine, xbeeFrameTypes } from "./xbee-api.ts";
export { XBeeLink, xbeeAddressOf } from "./xbee-link.ts";
