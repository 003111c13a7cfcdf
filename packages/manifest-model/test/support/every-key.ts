// A correct project, and a lesson, that use every key of every YAML file.

import { filesOf } from "./project.ts";

const deployment = `format: 1
security: { encrypt: true, forward_secrecy: false }
networks:
  usb: { kind: serial, cost: 5, mtu: 256, latency: 1ms, jitter: 1ms, bandwidth: 1Mbps }
  web: { kind: websocket, loss: 1%, duplicate: 1% }
  air: { kind: radio, channel: 7 }
  far: { kind: xbee }
nodes:
  shed:
    platform: microbit-v2
    networks: { usb: { role: both }, far: { tx: P13, rx: P14 } }
    devices:
      motion: { pin: P1, active: high, pull: none, debounce: 1ms, scene: 2 }
      latch: { kind: gpio, pin: P2, start: low }
      bus: { kind: i2c, scl: P19, sda: P20 }
    facts: { heat: { from: shed.thermometer.celsius, every: 1s } }
    security: { encrypt: true }
    sleep: { every: 2s, awake: 1s }
    updates: { via: hub }
  hub: { platform: nodejs, networks: { usb: {}, web: { address: "127.0.0.1:9000" } } }
  tab: { platform: browser, networks: [web], devices: [panel] }
groups:
  drivers: { node: shed, kernel: false, memory: 16KiB, watchdog: 1s, backoff: 1s }
instances:
  probe: { service: probe, in: drivers }
  thermostat:
    service: thermostat
    in: tab
    deps: { sensor: { to: probe, allow: [sample], where: { sample: heat < 80 } } }
    config: { target: 22 }
imports:
  weather:
    implements: farm::sensor
    via: hub
    url: https://example.com
    headers: { Accept: application/json }
    procedures: { sample: { method: get, path: /now } }
    simulated: { sample: { celsius: 1, number: 2 } }
exports:
  probe: { via: hub, port: 80, address: 127.0.0.1, tls: { certificate: a.pem, key: b.pem } }
`;

const conditions = "latency: 1ms, jitter: 1ms, bandwidth: 1Mbps, loss: 1%, duplicate: 1%";
const claims = "service: probe, node: shed, kernel: false, beside: [probe], apart: thermostat";
const site = `
  networks: { usb: { kind: serial, mtu: 256, ${conditions} } }
  nodes: { shed: { platform: microbit-v2, networks: [usb] } }
  instances: { probe: { ${claims}, config: {} } }`;

const scenario = `format: 1
title: Everything
deployments: [default]
on: sim
seed: 2
fixed:${site}
steps:
  - { call: thermostat.average, with: { samples: 1 }, expect: 2, repeat: 2, within: 1s }
  - { call: probe.sample, as: thermostat, error: busy, background: true, under: 2s, over: 1s }
  - wait: 1s
  - { cut: usb, at: shed }
  - { heal: usb, at: shed }
  - { degrade: usb, at: shed, ${conditions} }
  - crash: drivers
  - { restart: shed, background: true }
  - power-off: shed
  - power-on: shed
  - press: shed.button
  - { press: tab.panel, button: Open }
  - { set: shed.thermometer, to: 20 }
  - { check: shed.led, expect: true }
  - { placed: probe, ${claims}, config: {} }
  - { wired: thermostat.sensor, to: probe, kind: ipc, path: [tab], allows: [sample] }
  - { traffic: usb, under: 2KiB, over: 1KiB }
  - { energy: shed, of: [idle], under: 2mJ, over: 1mJ }
  - reset: meters
  - rollout: default
    during: { call: probe.sample, with: {}, as: thermostat, within: 1s, every: 1s }
    calls: { over: 1, under: 9 }
    failed: { under: 2 }
    ends: finished
`;

export const everyKey = filesOf(deployment, { "tests/all.yaml": scenario });

export const everyLessonKey = `format: 1
title: All
summary: Everything
fixed:
  files: [interfaces]${site}
steps:
  - { title: One, text: Do it, hints: [So], file: deployment.yaml }
`;
