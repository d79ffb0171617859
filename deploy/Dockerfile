# A CPU worker, and the castmark command. Build from the repository's root.
FROM python:3.11-slim-bookworm

RUN apt-get update \
    && apt-get install -y --no-install-recommends libgl1 libglib2.0-0 \
    && rm -rf /var/lib/apt/lists/*

COPY . /src
RUN pip install --no-cache-dir --constraint /src/constraints.txt /src && rm -rf /src

RUN useradd --create-home --uid 1000 castmark && install -d -o castmark -m 700 /blobs
USER castmark
ENTRYPOINT ["castmark"]
