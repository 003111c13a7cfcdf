implements: tickets::desk
needs:
  next: tickets::desk
