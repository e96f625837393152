# syntax=docker/dockerfile:1
# The inandout command, the Python package and the C++ library. From the project's root:
#   docker build -f docker/Dockerfile -t inandout .
# This image is linted, and CI runs its ./run and pip steps, but it has never been built.

# The CUDA runtime is linked statically and the driver comes from the host, so the smallest image will do.
FROM nvidia/cuda:13.0.1-base-ubuntu24.04 AS base
RUN apt-get update \
    && apt-get install --yes --no-install-recommends ca-certificates python3-venv \
    && rm -rf /var/lib/apt/lists/*
RUN python3 -m venv /opt/python
ENV PATH=/opt/python/bin:$PATH

FROM base AS build
RUN apt-get update \
    && apt-get install --yes --no-install-recommends python3-dev \
    && rm -rf /var/lib/apt/lists/*
WORKDIR /source
COPY . .
RUN ./run install /opt/inandout && PYTHON=/opt/python/bin/python ./run wheel

FROM base
COPY --from=build /opt/inandout /opt/inandout
RUN --mount=type=bind,from=build,source=/source/build/dist,target=/dist \
    pip install --no-cache-dir "$(echo /dist/*.whl)[all]"
ENV PATH=/opt/inandout/bin:$PATH CMAKE_PREFIX_PATH=/opt/inandout
USER ubuntu
WORKDIR /data
ENTRYPOINT ["inandout"]
CMD ["--help"]
