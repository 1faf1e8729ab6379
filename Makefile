# Where and under which names the packages are published.
REGISTRY ?= registry.example.com/platform
VERSION ?= v0.1.0
GROUP ?= platform.example.com
REGIONS ?= eu-central-1,eu-west-1
COST_CENTER_PATTERN ?= [0-9]{4,6}
# aws, minio, or both. The first is the default for an order.
BACKENDS ?= aws
# The APIs that make push publishes beside ObjectBucket, such as tenantnamespace,postgresdatabase.
APIS ?=
# For PostgresDatabase: cnpg, rds, or both. The first is the default for an order.
DATABASE_BACKENDS ?= cnpg
# More GitOps controllers, which the admission policies treat as teams, such as system:serviceaccount:fleet-system.
GITOPS_USERS ?=
PROVIDER_PACKAGE ?= xpkg.crossplane.io/crossplane-contrib/provider-aws-s3

# XPKG_DIR is where make xpkg writes.
OUT := $(CURDIR)/_output
XPKG_DIR ?= $(OUT)
BIN := $(OUT)/bin
ARCHES := amd64 arm64
MODULES := . provider tools test
# Each API but ObjectBucket has a Configuration of its own, in package/<kind>.
PACKAGES := $(patsubst package/%/crossplane.yaml,%,$(sort $(wildcard package/*/crossplane.yaml)))
FURTHER_APIS := $(filter-out configuration function provider,$(PACKAGES))

# One set of flags for every build and test, so that all share one build cache.
export CGO_ENABLED := 0
export GOFLAGS := $(filter-out -trimpath,$(GOFLAGS)) -trimpath
BUILD := build -ldflags='-s -w -X main.version=$(VERSION)'
GO_BUILD := go $(BUILD)

.DEFAULT_GOAL := help
.DELETE_ON_ERROR:
include tools/tools.mk

.PHONY: help build test render lint generate golden verify clean

help: ## List the targets.
	@awk -F ':.*## ' '/^[a-z0-9]+:.*## / {printf "  %-12s %s\n", $$1, $$2}' $(MAKEFILE_LIST)

build: ## Build the binary into _output/bin.
	@$(GO_BUILD) -o $(BIN)/function-objectbucket .

test: ## Run the tests that need only Go.
	go test ./...

render: build $(CROSSPLANE) ## Render example/xr.yaml with the real Crossplane CLI, new and then observed.
	@tools/render.sh $(BIN)

# The cache holds paths. With those of another checkout, the exclusions in .golangci.yml do not match.
lint: export GOLANGCI_LINT_CACHE := $(OUT)/lint-cache
lint: $(LINT_TOOLS) $(GITHUB_TOOLS) ## Run go vet, golangci-lint, actionlint and ShellCheck.
	for module in $(MODULES); do \
		(cd $$module && go vet ./... && $(LINT_BIN)/golangci-lint run --config $(CURDIR)/.golangci.yml ./...) || exit; done
	$(LINT_BIN)/actionlint -shellcheck $(SHELLCHECK) .github/workflows/*.yaml $(OUT)/stock/deploy/team-repository/*.yaml
	$(SHELLCHECK) $(OUT)/stock/deploy/team-repository/*.sh

CHART := charts/objectbucket
GENERATORS := $(BIN)/controller-gen $(BIN)/xrd $(BIN)/pack
XRD_FLAGS_objectbucket := -composition objectbucket-aws
XRD_FLAGS_postgresdatabase := -composition postgresdatabase-cnpg
generate: ## Generate the CRDs, the chart's XRDs and schema, and package/ from the Go types and the chart.
generate: $(GENERATORS)
	$(BIN)/controller-gen crd paths=./input/... output:crd:dir=package/function
	$(foreach api,objectbucket $(FURTHER_APIS),$(call write_xrd,$(api)))
	cd provider && $(BIN)/controller-gen crd object paths=./apis/... output:crd:dir=$(CURDIR)/package/provider/crds
	$(BIN)/pack values $(CHART)
	rm -rf $(OUT)/generate
	@# package/ has the Composition of every backend, and the dependencies of the default ones.
	$(RENDER) --backends aws,minio --database-backends cnpg,rds $(OUT)/generate
	$(RENDER) $(OUT)/generate
	cp -R $(OUT)/generate/package .

# The empty line makes each call a command of its own.
define write_xrd
	$(BIN)/controller-gen crd paths=./internal/apis/$(1)/order output:stdout | \
		$(BIN)/xrd $(XRD_FLAGS_$(1)) > $(CHART)/generated/definitions/$(1).yaml

endef

golden: ## Rewrite the examples' expected.yaml, and convert's golden files.
	go test -run TestExamples . -update
	go test -run TestGolden ./internal/convert -update

verify: $(GENERATORS) ## Fail if a generated file or a go.mod is stale.
	rm -rf $(OUT)/verify && mkdir -p $(OUT)/verify
	git ls-files -z --cached --others --exclude-standard | tar -c --null --ignore-failed-read -T - | tar -x -C $(OUT)/verify
	$(MAKE) --no-print-directory -C $(OUT)/verify generate BIN=$(BIN) $(GENERATORS:%=--assume-old=%)
	@for folder in package charts provider/apis; do \
		diff -ru $$folder $(OUT)/verify/$$folder || { echo 'Run make generate.' >&2; exit 1; }; done
	for module in $(MODULES); do go -C $$module mod tidy -diff || exit; done

clean: ## Remove _output, with the tools in it.
	rm -rf $(OUT)

include tools/release.mk
include test/test.mk
