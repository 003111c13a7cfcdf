implements: orchard::frost_watch
needs:
  thermometer: ambience::thermometer
  registry: ambience::registry
