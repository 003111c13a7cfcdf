implements: rest::echo
