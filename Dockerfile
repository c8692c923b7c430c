# One image for both processes: run it with `web`, `worker` or any other command.
FROM node:22-bookworm-slim AS build
WORKDIR /source
COPY . .
RUN npm pack --pack-destination /tmp
WORKDIR /app
RUN tar -xzf /tmp/indexloom-*.tgz --strip-components=1 \
 && cp /source/package-lock.json . \
 && npm ci --omit=dev --ignore-scripts --no-audit --no-fund

FROM node:22-bookworm-slim
COPY --from=build /app /app
RUN ln -s /app/bin/indexloom.js /usr/local/bin/indexloom
ENV INDEXLOOM_HOST=0.0.0.0
USER node
WORKDIR /home/node
EXPOSE 3000
ENTRYPOINT ["indexloom"]
CMD ["start"]
