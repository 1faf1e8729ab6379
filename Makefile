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

.PHONY: help build test render lint generate golden verify xpkg push clean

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
	$(LINT_BIN)/actionlint -shellcheck $(SHELLCHECK) .github/workflows/*.yaml deploy/team-repository/*.yaml
	$(SHELLCHECK) deploy/team-repository/*.sh

GENERATE_TO := package
XRD_FLAGS_postgresdatabase := -composition postgresdatabase-cnpg
generate: ## Generate the XRDs, the CRDs and the editors' schemas from the Go types.
generate: $(BIN)/controller-gen $(BIN)/xrd $(BIN)/pack
	$(BIN)/controller-gen crd paths=./input/... output:crd:dir=$(GENERATE_TO)/function
	$(call write_xrd,objectbucket,configuration,-composition objectbucket-aws)
	$(foreach api,$(FURTHER_APIS),$(call write_xrd,$(api),$(api),$(XRD_FLAGS_$(api))))
	cd provider && $(BIN)/controller-gen crd paths=./apis/... output:crd:dir=$(abspath $(GENERATE_TO))/provider/crds
	cd provider && $(BIN)/controller-gen object paths=./apis/... \
		output:object:dir=$(abspath $(or $(DEEPCOPY_TO),provider/apis/v1alpha1))
	$(BIN)/pack schemas $(GENERATE_TO) $(or $(SCHEMAS_TO),deploy/schemas)

# Takes the API, its folder in package, and flags. The empty line makes each call a command of its own.
define write_xrd
	$(BIN)/controller-gen crd paths=./internal/apis/$(1)/order output:stdout | \
		$(BIN)/xrd $(3) > $(GENERATE_TO)/$(2)/definition.yaml

endef

golden: ## Rewrite the examples' expected.yaml, and convert's golden files.
	go test -run TestExamples . -update
	go test -run TestGolden ./internal/convert -update

verify: ## Fail if a generated file or a go.mod is stale.
	rm -rf $(OUT)/verify $(OUT)/verify-schemas $(OUT)/verify-apis && \
		mkdir -p $(OUT) && cp -R package $(OUT)/verify && cp -R provider/apis $(OUT)/verify-apis
	$(MAKE) --no-print-directory generate \
		GENERATE_TO=$(OUT)/verify SCHEMAS_TO=$(OUT)/verify-schemas DEEPCOPY_TO=$(OUT)/verify-apis/v1alpha1
	@diff -ru package $(OUT)/verify && diff -ru deploy/schemas $(OUT)/verify-schemas && \
		diff -ru provider/apis $(OUT)/verify-apis || \
		{ echo 'Run make generate.' >&2; exit 1; }
	for module in $(MODULES); do go -C $$module mod tidy -diff || exit; done

STAGE := $(XPKG_DIR)/stage
WITH_MINIO := $(findstring minio,$(BACKENDS))
XPKG_BUILD := $(BIN)/crossplane xpkg build
# Neither make nor the shell may read a $ or a quote in the pattern.
QUOTED_PATTERN := '$(subst ','\'',$(value COST_CENTER_PATTERN))'
unexport COST_CENTER_PATTERN

COMMA := ,
# ObjectBucket is always published, so naming it does no harm.
PUSHED_APIS := $(filter-out objectbucket,$(sort $(subst $(COMMA), ,$(APIS))))
UNKNOWN_APIS := $(filter-out $(FURTHER_APIS),$(PUSHED_APIS))
# The kind of an API's settings is named after the API, unless it has backends.
SETTINGS_OF_postgresdatabase := cnpg rds
UNPUSHED_SETTINGS := $(foreach api,$(filter-out $(PUSHED_APIS),$(FURTHER_APIS)),$(or $(SETTINGS_OF_$(api)),$(api)))
# This stops make before it builds or publishes anything.
ifneq ($(and $(filter xpkg push,$(MAKECMDGOALS)),$(UNKNOWN_APIS)),)
$(error APIS has "$(UNKNOWN_APIS)": give one or more of $(FURTHER_APIS), with commas between them)
endif

# Builds a package with a program in it. Takes its name, its folder in package, its module, flags for pack
# image, and a second program.
define runtime_xpkg
	for arch in $(ARCHES); do \
		GOOS=linux GOARCH=$$arch go -C $(3) $(BUILD) -o $(abspath $(STAGE))/$(2)-$$arch . && \
		$(if $(5),GOOS=linux GOARCH=$$arch go $(BUILD) -o $(STAGE)/$(5) ./cmd/$(5) &&) \
		$(BIN)/pack image $(4) $(5:%=--beside $(STAGE)/%) --arch $$arch $(STAGE)/$(2)-$$arch $(STAGE)/runtime-$$arch.tar && \
		$(XPKG_BUILD) --examples-root $(STAGE)/examples --package-root $(STAGE)/package/$(2) \
			--embed-runtime-image-tarball $(STAGE)/runtime-$$arch.tar --package-file $(XPKG_DIR)/$(1)-$$arch.xpkg || exit; \
	done
endef

xpkg: $(BIN)/pack $(BIN)/crossplane ## Write the packages, and a deploy/ to match, to _output.
	$(BIN)/pack retarget --registry '$(REGISTRY)' --version '$(VERSION)' --group '$(GROUP)' --regions '$(REGIONS)' \
		--backends '$(BACKENDS)' --database-backends '$(DATABASE_BACKENDS)' --apis '$(PUSHED_APIS)' \
		--gitops-users '$(GITOPS_USERS)' --provider '$(PROVIDER_PACKAGE)' --cost-center-pattern=$(QUOTED_PATTERN) \
		--output $(STAGE) package example deploy
	rm -rf $(STAGE)/examples* $(XPKG_DIR)/deploy && mkdir $(STAGE)/examples && mv $(STAGE)/deploy $(XPKG_DIR)/deploy
	$(BIN)/pack schemas $(STAGE)/package $(XPKG_DIR)/deploy/schemas
	@# Crossplane installs the function's CRDs, and a platform gets no kind of an API that it does not offer.
	rm -f $(UNPUSHED_SETTINGS:%=$(STAGE)/package/function/*_%settings.yaml)
	cp $(STAGE)/example/xr.yaml $$(grep -l '^kind: EnvironmentConfig' $(XPKG_DIR)/deploy/platform/*) $(STAGE)/examples
	$(call runtime_xpkg,function-objectbucket,function,.,,backup)
ifdef WITH_MINIO
	$(call runtime_xpkg,provider-objectbucket-minio,provider,provider,--provider)
endif
	$(XPKG_BUILD) --examples-root $(STAGE)/examples --package-root $(STAGE)/package/configuration \
		--package-file $(XPKG_DIR)/configuration-objectbucket.xpkg
	for api in $(FURTHER_APIS); do \
		mkdir $(STAGE)/examples-$$api && \
		cp $(STAGE)/example/$$api/xr.yaml $(XPKG_DIR)/deploy/$$api/settings*.yaml $(STAGE)/examples-$$api && \
		$(XPKG_BUILD) --examples-root $(STAGE)/examples-$$api --package-root $(STAGE)/package/$$api \
			--package-file $(XPKG_DIR)/configuration-$$api.xpkg || exit; \
	done

push_runtime = $(BIN)/crossplane xpkg push $(ARCHES:%=--package-files $(XPKG_DIR)/$(1)-%.xpkg) \
	$(REGISTRY)/$(1):$(VERSION)

push: xpkg ## Build the packages and publish them to REGISTRY. APIS adds further APIs.
	$(call push_runtime,function-objectbucket)
ifdef WITH_MINIO
	$(call push_runtime,provider-objectbucket-minio)
endif
	for api in objectbucket $(PUSHED_APIS); do \
		$(BIN)/crossplane xpkg push --package-files $(XPKG_DIR)/configuration-$$api.xpkg \
			$(REGISTRY)/configuration-$$api:$(VERSION) || exit; \
	done

clean: ## Remove _output, with the tools in it.
	rm -rf $(OUT)

include test/test.mk
