# The image of every node of a Ray cluster, with CUDA. See docs/docker.md.
# From the repository's root: docker build -f docker/cluster.Dockerfile -t dxgraph-cluster .
# PyTorch and faiss-gpu bring CUDA's libraries as wheels, and the host lends its driver, so the base has none.
FROM python:3.11.14-slim-bookworm AS base

FROM base AS install
# With "dense,ray" it has no CUDA.
ARG EXTRAS=gpu,local,ray
WORKDIR /source
COPY pyproject.toml README.md ./
COPY src src
# KubeRay submits a job to Ray's dashboard, which is in Ray's "default" extra.
RUN python -m venv /opt/dxgraph \
    && /opt/dxgraph/bin/pip install --no-cache-dir --only-binary=:all: ".[$EXTRAS]" "ray[default]==2.61.0"

FROM base
# KubeRay's probes call wget. Without that file in its home, Ray asks three clouds' metadata servers where it is.
RUN apt-get update \
    && apt-get install --yes --no-install-recommends wget \
    && rm -rf /var/lib/apt/lists/* \
    && groupadd --gid 10001 dxgraph \
    && useradd --uid 10001 --gid 10001 --no-create-home --shell /usr/sbin/nologin dxgraph \
    && install -d -m 1777 /workspace \
    && install -d -m 755 /home/dxgraph \
    && echo '{}' > /home/dxgraph/ray_bootstrap_config.yaml
COPY --from=install /opt/dxgraph /opt/dxgraph
# USER is for a user id that has no name here, which PyTorch would look up.
ENV PATH=/opt/dxgraph/bin:$PATH PYTHONUNBUFFERED=1 HOME=/home/dxgraph USER=dxgraph
# Models are fetched once, to the volume that all nodes share.
ENV HF_HOME=/workspace/models XDG_CACHE_HOME=/tmp/cache CUDA_CACHE_PATH=/tmp/cache/cuda
ENV NVIDIA_DRIVER_CAPABILITIES=compute,utility
# With statistics off, Ray still reports that they are, so its address for that is a closed port.
ENV RAY_USAGE_STATS_ENABLED=0 RAY_USAGE_STATS_REPORT_URL=http://127.0.0.1:9
USER 10001:10001
WORKDIR /workspace
CMD ["dxgraph", "--help"]
