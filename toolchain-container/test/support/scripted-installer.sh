#!/bin/sh
# Stands in for micromamba, so that a test can stop an installation at a known point.
# It notes each call, makes half an installation, and ends with the status that it is told.
prefix=$4
echo "trusting $MAMBA_SSL_VERIFY: $*" >>"$AMBIENCE_CACHE/calls"
mkdir "$prefix" || exit
: >"$prefix/half"
read -r status <"$AMBIENCE_CACHE/orders"
echo "the installer's last words"
[ "$status" = 0 ] && mv "$prefix/half" "$prefix/whole"
exit "$status"
