# Two images, built from the repository's root: the toolchain for the container runner, and the lab.
# The base may be any Linux for x86-64 that has glibc, bash, tar, util-linux and micromamba.
ARG BASE=docker.io/mambaorg/micromamba:2.3.2

# The packages and the runtime of a direct installation.
FROM ${BASE} AS compiler
USER root

# Behind a proxy that signs TLS itself, pass its certificates as the secret "ca".
COPY toolchain-container/packages.txt /opt/recipe/
RUN --mount=type=secret,id=ca \
    if [ -s /run/secrets/ca ]; then export MAMBA_SSL_VERIFY=/run/secrets/ca; fi \
 && micromamba create --yes --quiet --root-prefix /tmp/mamba --prefix /opt/toolchain \
      --override-channels --channel conda-forge --file /opt/recipe/packages.txt \
 && rm -rf /tmp/mamba

COPY toolchain-container/runtime /opt/recipe/runtime
RUN for target in wasm32 cortex-m4 x86-64; do \
      LC_ALL=C bash /opt/recipe/runtime/build.sh \
        /opt/toolchain $target /opt/toolchain/sysroots/$target || exit; \
    done

ENV PATH=/opt/toolchain/bin:/usr/bin:/bin

# The npm package, made of a checkout or of an installation. Nothing that builds it reaches the lab.
FROM compiler AS package
WORKDIR /opt/source
COPY . .
RUN --mount=type=secret,id=ca \
    if [ -s /run/secrets/ca ]; then export NODE_EXTRA_CA_CERTS=/run/secrets/ca; fi \
 && HOME=/tmp/home npm pack --loglevel error \
 && tar -xf ambience-studio-*.tgz -C /opt --no-same-owner \
 && chmod -R a+rX /opt/package \
 && rm -rf /tmp/* node_modules

# `ambience lab`, under the toolchain's own Node.js. compose.yaml runs it.
FROM compiler AS lab
ENV AMBIENCE_CACHE=/opt/ambience-cache
WORKDIR /opt/ambience
COPY --from=package /opt/package .
# What is written at run time goes to /tmp and the two volumes, so the rest can be read-only.
RUN --mount=type=secret,id=ca \
    if [ -s /run/secrets/ca ]; then export SSL_CERT_FILE=/run/secrets/ca; fi \
 && HOME=/tmp/home MAMBA_ROOT_PREFIX=/tmp/mamba node toolchain-container/bin/fill-lab-image.js \
 && rm -rf /tmp/* \
 && ln -s /cache $AMBIENCE_CACHE/builds \
 && ln -s /opt/ambience/apps/cli/bin/ambience.js /usr/bin/ambience \
 && install -d -o 10001 -g 10001 -m 700 /data /cache
USER 10001:10001
EXPOSE 7421
ENTRYPOINT ["ambience"]
CMD ["lab", "/data/lab", "--host", "0.0.0.0"]

FROM compiler AS toolchain
# The folder's name is that of a direct installation: see sysrootsFolder in src/targets.ts.
ARG SYSROOTS
RUN [ -z "$SYSROOTS" ] || mv /opt/toolchain/sysroots /opt/toolchain/$SYSROOTS
USER 65534:65534
