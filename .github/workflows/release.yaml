name: Release

on:
  push:
    tags: ["v[0-9]+.[0-9]+.[0-9]+*"]

permissions:
  contents: read

jobs:
  test:
    uses: ./.github/workflows/ci.yaml

  archives:
    needs: test
    runs-on: ubuntu-24.04
    permissions:
      contents: write
      id-token: write # for cosign's certificate
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0 # for the changelog
          persist-credentials: false
      - uses: actions/setup-go@v6
        with:
          go-version-file: go.mod
          cache: false # what is signed is built from source alone
      - uses: sigstore/cosign-installer@v3
      # Each file is checked against its digest, so a cache cannot change what is shipped.
      - uses: actions/cache/restore@v4
        with:
          path: ${{ runner.temp }}/crds
          key: crds-${{ hashFiles('internal/karpenter/release/releases.tsv') }}
      - uses: goreleaser/goreleaser-action@v6
        with:
          version: "~> v2"
          args: release --clean --timeout 2h
        env:
          GITHUB_TOKEN: ${{ github.token }}
          KARPENTER_RENDER_CACHE_DIR: ${{ runner.temp }}/crds

  images:
    needs: test
    runs-on: ubuntu-24.04
    permissions:
      contents: read
      packages: write
      id-token: write # for cosign's certificate
    strategy:
      matrix:
        include:
          - {target: function, suffix: ""}
          - {target: sidecar, suffix: -sidecar}
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/cache/restore@v4
        with:
          path: ${{ runner.temp }}/crds
          key: crds-${{ hashFiles('internal/karpenter/release/releases.tsv') }}
      - name: Name the image, and make sure that the CRDs' folder exists
        env:
          SUFFIX: ${{ matrix.suffix }}
        run: |
          echo "IMAGE=ghcr.io/${GITHUB_REPOSITORY,,}$SUFFIX" >>"$GITHUB_ENV"
          mkdir -p "$RUNNER_TEMP/crds"
      - uses: docker/setup-buildx-action@v3
      - uses: sigstore/cosign-installer@v3
      - uses: docker/login-action@v3
        with:
          registry: ghcr.io
          username: ${{ github.actor }}
          password: ${{ github.token }}
      - id: build
        uses: docker/build-push-action@v6
        with:
          context: .
          target: ${{ matrix.target }}
          platforms: linux/amd64,linux/arm64
          build-args: VERSION=${{ github.ref_name }}
          build-contexts: crds=${{ runner.temp }}/crds
          tags: ${{ env.IMAGE }}:${{ github.ref_name }}
          labels: |
            org.opencontainers.image.source=${{ github.server_url }}/${{ github.repository }}
            org.opencontainers.image.version=${{ github.ref_name }}
            org.opencontainers.image.revision=${{ github.sha }}
          sbom: true
          push: true
      - name: Sign the image by digest
        env:
          DIGEST: ${{ steps.build.outputs.digest }}
        run: cosign sign --yes --recursive "$IMAGE@$DIGEST"
