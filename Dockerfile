FROM python:3.11-slim AS build
RUN pip install --no-cache-dir uv
WORKDIR /source
COPY . .
RUN UV_PROJECT_ENVIRONMENT=/opt/alternant uv sync --no-dev --no-editable --compile-bytecode --no-cache

FROM python:3.11-slim
COPY --from=build /opt/alternant /opt/alternant
ENV PATH=/opt/alternant/bin:$PATH ALTERNANT_DATA=/data
RUN useradd --create-home --uid 10001 alternant && install -d -o alternant -m 700 /data
USER alternant
WORKDIR /data
# The parser's model is part of the image, so a container never needs the network.
RUN python -c "from alternant.language.parser import ensure_model; ensure_model()"
EXPOSE 8000
CMD ["alternant", "serve", "--host", "0.0.0.0", "--no-browser"]
