# Two images, each with every release's CRDs. docs/install.md has the build arguments.
#
#   docker build --target function -t karpenter-render .
#   docker build --target sidecar -t karpenter-render-sidecar .
#
# Every RUN is on the builder's own platform, so a multi-arch build needs no emulation.

ARG GO_IMAGE=docker.io/library/golang:1.26
# Argo CD's image brings git, helm and the user 999. With the tag that your repo-server runs,
# the plugin renders a chart with the same Helm as Argo CD itself.
ARG SIDECAR_IMAGE=quay.io/argoproj/argocd:v3.5.1

# Empty, unless --build-context crds=DIR puts a folder of CRDs in its place.
FROM scratch AS crds

FROM --platform=$BUILDPLATFORM $GO_IMAGE AS source
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .

FROM source AS bundle
# A base URL for the releases that the crds context lacks. Empty means upstream's repository.
ARG CRD_SOURCE=
RUN --mount=type=cache,target=/root/.cache/go-build --mount=from=crds,target=/crds \
    KARPENTER_RENDER_CACHE_DIR=/crds KARPENTER_RENDER_CRD_SOURCE="$CRD_SOURCE" sh packaging/bundle.sh /bundle
# kustomize and kpt run a function as "nobody", by name.
RUN install -d /rootfs/etc/ssl/certs && install -d -m 1777 /rootfs/tmp && \
    echo 'nobody:x:65534:65534:nobody:/tmp:/sbin/nologin' >/rootfs/etc/passwd && \
    echo 'nobody:x:65534:' >/rootfs/etc/group && \
    install -m 644 /etc/ssl/certs/ca-certificates.crt /rootfs/etc/ssl/certs

FROM source AS build
ARG TARGETOS TARGETARCH
ARG VERSION=
RUN --mount=type=cache,target=/root/.cache/go-build \
    CGO_ENABLED=0 GOOS=$TARGETOS GOARCH=$TARGETARCH go build -o /out/ -tags kustomize_disable_go_plugin_support \
    -ldflags "-s -w -X github.com/karpenter-render/karpenter-render/internal/cli.buildVersion=$VERSION" \
    ./cmd/karpenter-render && \
    install -m 644 LICENSE /out && install -D -m 644 argocd/plugin.yaml /config/plugin.yaml

FROM $SIDECAR_IMAGE AS sidecar
LABEL org.opencontainers.image.title="karpenter-render-sidecar" \
      org.opencontainers.image.description="The karpenter-render config management plugin for Argo CD" \
      org.opencontainers.image.licenses="Apache-2.0"
COPY --from=bundle /bundle/crds /opt/karpenter-render/crds
COPY --from=build /out /opt/karpenter-render
COPY --from=build /config /home/argocd/cmp-server/config
# Helm writes to its home, and /tmp is the one folder that the sidecar's manifests make writable.
ENV PATH=/opt/karpenter-render:$PATH HOME=/tmp
USER 999
# Argo CD mounts this program into the sidecar.
CMD ["/var/run/argocd/argocd-cmp-server"]

FROM scratch AS function
LABEL org.opencontainers.image.title="karpenter-render" \
      org.opencontainers.image.description="Render Karpenter manifests and CRDs for one pinned release" \
      org.opencontainers.image.licenses="Apache-2.0"
COPY --from=bundle /rootfs /
COPY --from=bundle /bundle/crds /opt/karpenter-render/crds
COPY --from=build /out /opt/karpenter-render
ENV PATH=/opt/karpenter-render HOME=/tmp
# By number, which Kubernetes needs for runAsNonRoot.
USER 65534:65534
ENTRYPOINT ["karpenter-render"]
