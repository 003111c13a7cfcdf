# Only what the README asks for. `npm start` and `npm test` install the rest, as they do anywhere.
# The base may be any Debian for x86-64 that has micromamba.
ARG BASE=docker.io/mambaorg/micromamba:2.3.2
FROM ${BASE}
USER root

RUN apt-get update -qq \
 && DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends \
      git chromium-headless-shell \
 && rm -rf /var/lib/apt/lists/*

# The oldest Node.js that Ambience supports.
RUN micromamba create --yes --quiet --root-prefix /tmp/mamba --prefix /opt/node \
      --override-channels --channel conda-forge nodejs=20 \
 && ln -s /opt/node/bin/node /opt/node/bin/npm /opt/node/bin/npx /usr/local/bin \
 && rm -rf /tmp/mamba

RUN useradd --create-home --shell /bin/bash developer
USER developer
ENV MAMBA_ROOT_PREFIX=/home/developer/.cache/mamba
