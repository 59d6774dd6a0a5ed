FROM python:3.12-slim

COPY pyproject.toml README.md LICENSE /source/
COPY src /source/src
RUN pip install --no-cache-dir /source && rm -r /source \
    && useradd --system stakes && install -d -o stakes -m 700 /data

USER stakes
VOLUME /data
EXPOSE 8740
ENV STAKES_DATA=/data STAKES_HOST=0.0.0.0 STAKES_NO_BROWSER=1
HEALTHCHECK CMD ["python", "-c", "import urllib.request as web; web.urlopen('http://127.0.0.1:8740/healthz')"]
ENTRYPOINT ["stakes"]
CMD ["serve"]
