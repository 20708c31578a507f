# Untested: this file has not been built or run. The archive that it unpacks is tested.
#   docker build -t varve .
#   docker run -e VARVE_ROOT_PASSWORD -p 127.0.0.1:9030:9030 -p 127.0.0.1:8030:8030 -v varve:/var/lib/varve varve

FROM maven:3.9-eclipse-temurin-21 AS build
WORKDIR /src
COPY . .
RUN mvn -B -q -Dmaven.test.skip -pl dist -am package \
    && mkdir /opt/varve \
    && tar -xzf dist/target/varve-*.tar.gz -C /opt/varve --strip-components=1

# Not Alpine: DuckDB's native library needs glibc.
FROM eclipse-temurin:21-jre
RUN groupadd --gid 10001 varve && useradd --uid 10001 --gid varve --create-home --home-dir /var/lib/varve varve
COPY --from=build /opt/varve /opt/varve
ENV PATH=/opt/varve/bin:$PATH VARVE_BIND=0.0.0.0
USER 10001:10001
WORKDIR /var/lib/varve
VOLUME /var/lib/varve
EXPOSE 9030 8030
ENTRYPOINT ["varve"]
CMD ["serve"]
