# What is published: the chart, the packages and the commands. The Makefile includes this file.

.PHONY: sources xpkg push deploy archives

STAGE := $(XPKG_DIR)/stage
# Every published chart can switch MinIO on, so make push always has its provider.
WITH_MINIO := $(findstring minio,$(BACKENDS))$(filter push,$(MAKECMDGOALS))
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
UNPUSHED_SETTINGS := $(foreach api,$(filter-out $(PUSHED_APIS),$(FURTHER_APIS)),$(or $(SETTINGS_OF_$(api)),$(api))) \
	$(filter-out $(subst $(COMMA), ,$(DATABASE_BACKENDS)),$(SETTINGS_OF_postgresdatabase))
# This stops make before it builds or publishes anything.
ifneq ($(and $(filter xpkg push,$(MAKECMDGOALS)),$(UNKNOWN_APIS)),)
$(error APIS has "$(UNKNOWN_APIS)": give one or more of $(FURTHER_APIS), with commas between them)
endif

RELEASE := --registry '$(REGISTRY)' --version '$(VERSION)'
# This renders the chart into the folder that follows it.
RENDER = $(BIN)/pack packages $(RELEASE) --group '$(GROUP)' --regions '$(REGIONS)' --backends '$(BACKENDS)' \
	--database-backends '$(DATABASE_BACKENDS)' --apis '$(PUSHED_APIS)' --gitops-users '$(GITOPS_USERS)' \
	--provider '$(PROVIDER_PACKAGE)' --cost-center-pattern=$(QUOTED_PATTERN)

# Builds a package with a program in it. Takes its name, its folder in package, its module, flags for pack
# image, and a second program.
define runtime_xpkg
	for arch in $(ARCHES); do \
		GOOS=linux GOARCH=$$arch go -C $(3) $(BUILD) -o $(abspath $(STAGE))/$(2)-$$arch . && \
		$(if $(5),GOOS=linux GOARCH=$$arch go $(BUILD) -o $(STAGE)/$(5) ./cmd/$(5) &&) \
		$(BIN)/notices $(STAGE)/$(2)-$$arch $(5:%=$(STAGE)/%) > $(STAGE)/notices && \
		$(BIN)/pack image $(4) $(5:%=--beside $(STAGE)/%) --notices $(STAGE)/notices --arch $$arch \
			$(STAGE)/$(2)-$$arch $(STAGE)/runtime-$$arch.tar && \
		$(XPKG_BUILD) --examples-root $(STAGE)/examples/objectbucket --package-root $(STAGE)/package/$(2) \
			--embed-runtime-image-tarball $(STAGE)/runtime-$$arch.tar --package-file $(XPKG_DIR)/$(1)-$$arch.xpkg || exit; \
	done
endef

sources: $(BIN)/pack
	rm -rf $(STAGE)
	$(RENDER) $(STAGE)

xpkg: sources $(BIN)/notices $(BIN)/crossplane ## Write the chart, the packages, and a deploy/ to match, to _output.
	rm -rf $(XPKG_DIR)/deploy && mv $(STAGE)/deploy $(XPKG_DIR)/deploy
	$(BIN)/pack chart $(RELEASE) $(XPKG_DIR)
	cp -R package/function package/provider $(STAGE)/package
	@# Crossplane installs the function's CRDs, and a platform gets no kind of an API that it does not offer.
	rm -f $(UNPUSHED_SETTINGS:%=$(STAGE)/package/function/*_%settings.yaml)
	$(call runtime_xpkg,function-objectbucket,function,.,,backup)
ifdef WITH_MINIO
	$(call runtime_xpkg,provider-objectbucket-minio,provider,provider,--provider)
endif
	$(XPKG_BUILD) --examples-root $(STAGE)/examples/objectbucket --package-root $(STAGE)/package/configuration \
		--package-file $(XPKG_DIR)/configuration-objectbucket.xpkg
	for api in $(FURTHER_APIS); do \
		$(XPKG_BUILD) --examples-root $(STAGE)/examples/$$api --package-root $(STAGE)/package/$$api \
			--package-file $(XPKG_DIR)/configuration-$$api.xpkg || exit; \
	done

push_runtime = $(BIN)/crossplane xpkg push $(ARCHES:%=--package-files $(XPKG_DIR)/$(1)-%.xpkg) \
	$(REGISTRY)/$(1):$(VERSION)

push: xpkg ## Publish the chart and the packages to REGISTRY. APIS adds further Configurations.
	$(call push_runtime,function-objectbucket)
	$(call push_runtime,provider-objectbucket-minio)
	for api in objectbucket $(PUSHED_APIS); do \
		$(BIN)/crossplane xpkg push --package-files $(XPKG_DIR)/configuration-$$api.xpkg \
			$(REGISTRY)/configuration-$$api:$(VERSION) || exit; \
	done
	$(BIN)/pack push $(XPKG_DIR)/objectbucket-$(VERSION:v%=%).tgz '$(REGISTRY)'

deploy: $(BIN)/pack ## Write the files that go with the chart to _output/deploy: give VALUES=FILE.
	@test -f '$(VALUES)' || { echo "Name the chart's values: make deploy VALUES=FILE" >&2; exit 1; }
	rm -rf $(XPKG_DIR)/deploy
	$(BIN)/pack deploy $(RELEASE) --values '$(VALUES)' $(XPKG_DIR)

PLATFORMS ?= linux-amd64 linux-arm64 darwin-amd64 darwin-arm64 windows-amd64
ARCHIVES := $(XPKG_DIR)/archives
archives: $(BIN)/notices ## Write the commands for Linux, macOS and Windows, and their checksums, to _output/archives.
	rm -rf $(ARCHIVES)
	for platform in $(PLATFORMS); do \
		folder=$(abspath $(ARCHIVES))/function-objectbucket-$(VERSION)-$$platform && mkdir -p $$folder && \
		GOOS=$${platform%-*} GOARCH=$${platform#*-} $(GO_BUILD) -o $$folder/ . && \
		$(BIN)/notices $$folder/function-objectbucket* > $$folder/THIRD_PARTY_NOTICES && \
		tar -czf $$folder.tar.gz -C $$folder . && rm -r $$folder || exit; \
	done
	cd $(ARCHIVES) && sha256sum *.tar.gz > SHA256SUMS
