implements: hall::mirror
