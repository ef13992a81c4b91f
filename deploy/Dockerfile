# One image for the command line, the Flex Template's launcher and Dataflow's workers.
# From the repository's root: docker build --platform linux/amd64 -f deploy/Dockerfile -t IMAGE .
# Whoever submits a job must have this Python, this Beam and this whosaid.
ARG PYTHON=3.11
ARG BEAM=2.79.0
FROM apache/beam_python${PYTHON}_sdk:${BEAM} AS beam
# Only its launcher is taken, which runs whatever Python the final image has.
FROM gcr.io/dataflow-templates-base/python311-template-launcher-base:latest AS launcher

FROM python:${PYTHON}-slim
ARG BEAM
COPY --from=beam /opt/apache/beam /opt/apache/beam
COPY --from=launcher /opt/google/dataflow/python_template_launcher /opt/google/dataflow/python_template_launcher

WORKDIR /opt/whosaid
COPY pyproject.toml README.md LICENSE ./
COPY src src
COPY pipelines pipelines
COPY transforms transforms
# The boot program above and the Python package must be of one Beam version.
RUN pip install --no-cache-dir "apache-beam[gcp]==${BEAM}" ".[gcp,s3]"

COPY deploy/launcher.py launcher.py
ENV FLEX_TEMPLATE_PYTHON_PY_FILE=/opt/whosaid/launcher.py
# Workers start here. Dataflow starts the launcher by its own path.
ENTRYPOINT ["/opt/apache/beam/boot"]
