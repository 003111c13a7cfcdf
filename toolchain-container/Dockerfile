# The toolchain for the container runner: the packages and the runtime of a direct installation.
# The base may be any Linux for x86-64 that has glibc, bash and micromamba.
ARG BASE=docker.io/mambaorg/micromamba:2.3.2
FROM ${BASE}
USER root

# Behind a proxy that signs TLS itself, pass its certificates as the secret "ca".
COPY packages.txt /opt/recipe/
RUN --mount=type=secret,id=ca \
    if [ -s /run/secrets/ca ]; then export MAMBA_SSL_VERIFY=/run/secrets/ca; fi \
 && micromamba create --yes --quiet --root-prefix /tmp/mamba --prefix /opt/toolchain \
      --override-channels --channel conda-forge --file /opt/recipe/packages.txt \
 && rm -rf /tmp/mamba

COPY runtime /opt/recipe/runtime
# The folder's name is that of a direct installation: see sysrootsFolder in src/targets.ts.
ARG SYSROOTS=sysroots
RUN for target in wasm32 cortex-m4 x86-64; do \
      LC_ALL=C bash /opt/recipe/runtime/build.sh \
        /opt/toolchain $target /opt/toolchain/$SYSROOTS/$target || exit; \
    done

ENV PATH=/opt/toolchain/bin:/usr/bin:/bin
USER 65534:65534
