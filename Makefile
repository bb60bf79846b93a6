# One setting for every build, so that all targets and modules share Go's build cache.
export CGO_ENABLED := 0
# kustomize's Go plugins are never run. Support for them keeps the linker from dropping unused code, which slows the start.
export GOFLAGS := $(shell go env GOFLAGS) -tags=kustomize_disable_go_plugin_support

CACHE := $(or $(XDG_CACHE_HOME),$(HOME)/.cache)

# `make tools` installs the programs that `make e2e` and `make lint` need here.
TOOLS ?= $(CACHE)/karpenter-render-tools
export PATH := $(PATH):$(TOOLS)/bin

# golangci-lint keys its findings by content, and stores them with the paths of the checkout that it saw first.
# Once that checkout is gone it cannot read the nolint comments, and fails on every other. So each has its own cache.
export GOLANGCI_LINT_CACHE := $(CACHE)/karpenter-render-lint$(CURDIR)

# These modules pin dependencies that the product must not carry. Their tests run real programs.
E2E_MODULES := $(patsubst %/go.mod,%,$(wildcard e2e/go.mod argocd/preview/go.mod))
MODULES := . $(E2E_MODULES)

# These modules compile whole programs of other projects, which takes too long for every change. Only `make oracles` builds them.
ORACLES := $(patsubst %/go.mod,%,$(wildcard oracles/*/go.mod))

# gotestsum ends a run with every skipped test and its reason. `make lint` runs vet.
GOTEST := go run gotest.tools/gotestsum@v1.13.0 --format pkgname-and-test-fails --format-hide-empty-pkg -- -vet=off

.PHONY: build test e2e oracles bench lint generate add-release tools help

build: ## Build bin/karpenter-render
	go build -o bin/ ./cmd/karpenter-render

test: ## Test the root module; needs only Go
	$(GOTEST) ./...

e2e: build ## Test the binary against real programs and servers
	@set -e; for module in $(E2E_MODULES); do \
		echo "testing $$module"; \
		(cd $$module && KARPENTER_RENDER_BIN="$(CURDIR)/bin/karpenter-render" $(GOTEST) -count=1 -timeout=20m ./...); \
	done

# A module that needs more than its go.mod has a script named prepare.
oracles: ## Run the modules in oracles/, which rewrite the recordings that `make test` compares with
	@set -e; for module in $(ORACLES); do \
		echo "running $$module"; \
		if [ -x $$module/prepare ]; then $$module/prepare; fi; \
		(cd $$module && $(GOTEST) -count=1 -timeout=30m ./... && go vet ./... && \
			golangci-lint run --config "$(CURDIR)/.golangci.yml" --disable=staticcheck ./...); \
	done

bench: build ## Time the binary against yq, kustomize, helm and grep; BENCH=-help lists the options
	go run -C e2e ./bench -bin "$(CURDIR)/bin/karpenter-render" $(BENCH)

# staticcheck analyses every dependency too, which for Argo CD's takes seven minutes.
lint: ## Run go vet and golangci-lint in every module; in oracles/, only gofmt
	@set -e; for module in $(MODULES); do \
		echo "linting $$module"; \
		case $$module in argocd/preview) skip=--disable=staticcheck ;; *) skip= ;; esac; \
		(cd $$module && go vet ./... && golangci-lint run --config "$(CURDIR)/.golangci.yml" $$skip ./...); \
	done
	@echo "checking the format of oracles"; unformatted=$$(gofmt -l oracles) && echo "$$unformatted" && [ -z "$$unformatted" ]

generate: ## Rewrite the generated files
	go generate ./...

SOURCE = https://github.com/aws/karpenter-provider-aws.git
TABLES := internal/karpenter/release

# The goldens of check name the newest release.
add-release: ## Add VERSION, or every tag that the tables lack, from SOURCE; print what changes
	@go run ./$(TABLES)/generate -tables $(TABLES) $(addprefix -source ,$(SOURCE)) $(VERSION)
	@go test -vet=off ./internal/check -run '^TestCases$$' -update >&2

tools: ## Install the programs for e2e and lint; needs micromamba
	bash .ci/tools "$(TOOLS)"

help: ## List the targets
	@awk -F ':.*## ' '/^[a-z0-9-]+:.*## / {printf "%-12s %s\n", $$1, $$2}' $(MAKEFILE_LIST)
