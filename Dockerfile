FROM node:22-bookworm-slim AS build
WORKDIR /app
COPY package.json package-lock.json ./
RUN npm ci --ignore-scripts
COPY . .
# Prisma's CLI and TypeScript are optional peers of its client, and would stay without --omit=optional.
RUN npm run build && npm prune --omit=dev --omit=optional --ignore-scripts

FROM node:22-bookworm-slim
# ssh refuses to run under a user id that has no name, and libnss-unknown gives every id one.
RUN apt-get update \
  && apt-get install --yes --no-install-recommends ca-certificates git libnss-unknown openssh-client tini \
  && rm -rf /var/lib/apt/lists/*
WORKDIR /app
COPY --from=build /app/package.json ./
COPY --from=build /app/node_modules node_modules
COPY --from=build /app/prisma prisma
COPY --from=build /app/examples examples
COPY --from=build /app/dist dist
# Group 0 may write too, because OpenShift runs a container as an arbitrary user in that group.
RUN chmod +x dist/apps/cli/main.js \
  && ln -s /app/dist/apps/cli/main.js /usr/local/bin/tierline \
  && install --directory --owner=node --group=0 --mode=0770 /data

# The image's user `node`, by number, so that Kubernetes can tell that it is not root.
USER 1000
WORKDIR /data
ENV NODE_ENV=production TIERLINE_DATA=/data TIERLINE_HOST=0.0.0.0 TIERLINE_PORT=8080
VOLUME /data
EXPOSE 8080
HEALTHCHECK --interval=10s --timeout=8s --start-period=60s \
  CMD ["node", "-e", "fetch(`http://127.0.0.1:${process.env.TIERLINE_PORT}/readyz`).then(({ ok }) => process.exit(ok ? 0 : 1))"]
ENTRYPOINT ["tini", "--", "tierline"]
CMD ["serve"]
