# The checks that need more than Go, and the demo. The Makefile includes this file, so paths start at the
# repository's root. TESTFLAGS go to go test. See docs/testing.md.

# A folder with the provider's CRDs.
PROVIDER_CRDS ?= $(OUT)/provider-crds
# A folder with the CRDs of PodIdentityAssociation and PodMonitor.
TENANT_CRDS ?= $(OUT)/tenant-crds
# A folder with the CRDs of RDS, EC2 and CloudNativePG.
DATABASE_CRDS ?= $(OUT)/database-crds

.PHONY: cases examples provider backups histories policies compat manifests packages workflow captures e2e system demo
.PHONY: chart distribution planted acceptance conformance terraform bench scale fuzz
.PHONY: system-as-root demo-as-root system-tools next-packages minio-packages both-packages database-packages default-packages

# The released commits, the oldest first. Add each new release here.
export RELEASES := 1613540 c110390
RELEASE_1 := $(OUT)/releases/$(firstword $(RELEASES))
RELEASE_2 := $(OUT)/releases/$(word 2,$(RELEASES))
RELEASE_BINARIES := $(RELEASES:%=$(OUT)/releases/%/function-objectbucket)

$(RELEASE_BINARIES): $(OUT)/releases/%/function-objectbucket:
	@git cat-file -e $* || { echo 'This needs the commit $*: run git fetch --unshallow.' >&2; exit 1; }
	rm -rf $(@D) && mkdir -p $(@D)/source && git archive $* | tar -x -C $(@D)/source
	cd $(@D)/source && $(GO_BUILD) -o $@ .

# A release builds its packages with its own Makefile and its own pack. Only the Crossplane CLI is ours.
RELEASE_PACKAGES := $(RELEASES:%=$(OUT)/releases/%/configuration-objectbucket.xpkg)
# With this version, today's packages are an upgrade.
$(RELEASE_2)/configuration-objectbucket.xpkg: VARIANT := \
	VERSION=v0.0.2 BACKENDS=minio APIS=tenantnamespace,postgresdatabase,backupschedule
$(RELEASE_PACKAGES): %/configuration-objectbucket.xpkg: %/function-objectbucket | $(BIN)/crossplane
	mkdir -p $(@D)/bin && ln -sf $(BIN)/crossplane $(@D)/bin
	$(MAKE) -C $(@D)/source xpkg BIN=$(@D)/bin XPKG_DIR=$(@D) ARCHES=$$(go env GOARCH) \
		--assume-old=$(@D)/bin/crossplane $(VARIANT)

# The checks read deploy/ from here. It has every backend's files, and the default backends in each shared one.
STOCK := $(OUT)/stock/.rendered
$(STOCK): $(BIN)/pack $(shell find $(CHART) package/function -type f)
	rm -rf $(@D)
	@$(RENDER) --apis= --backends aws,minio --database-backends cnpg,rds $(@D)
	@$(RENDER) --apis= $(@D)
	@touch $@
cases examples provider backups histories policies compat manifests packages workflow captures chart: $(STOCK)
e2e system-as-root demo-as-root conformance terraform bench scale lint: $(STOCK)

DEEP_TEST := PROVIDER_CRDS=$(abspath $(PROVIDER_CRDS)) TENANT_CRDS=$(abspath $(TENANT_CRDS)) \
	DATABASE_CRDS=$(abspath $(DATABASE_CRDS)) go -C test test -count=1 -timeout 30m

cases: build ## Give each API's good and bad orders to check and to the API server's validation.
	$(DEEP_TEST) ./suites/cases $(TESTFLAGS)

planted: ## Plant ten faults in the lifecycle, one at a time, and require that the contract catches each.
	$(DEEP_TEST) ./suites/planted $(TESTFLAGS)

examples: ## Render every example with the real CLI, and validate it.
examples: build $(CROSSPLANE) $(PROVIDER_CRDS) $(DATABASE_CRDS)
	$(DEEP_TEST) ./suites/examples $(TESTFLAGS)

provider: $(KUBE_TOOLS) $(MINIO_TOOLS) ## Test the MinIO provider against the real MinIO and a real API server.
	PATH="$(OUT)/conda/kube/bin:$(OUT)/conda/minio/bin:$$PATH" go -C provider test -count=1 ./... $(TESTFLAGS)

backups: ## Back up and restore with the Jobs' program, on real PostgreSQL, restic and MinIO (Linux).
backups: $(BACKUP_TOOLS) $(RELEASE_2)/function-objectbucket
	$(GO_BUILD) -o $(BIN)/ ./cmd/backup
	$(DEEP_TEST) -parallel 3 ./suites/backups $(TESTFLAGS)

# Only ObjectBucket's histories have the flag -promise.
histories: $(PROVIDER_CRDS) $(DATABASE_CRDS) ## Check the promises over random histories.
	$(DEEP_TEST) ./suites/histories$(if $(findstring -promise,$(TESTFLAGS)),,/...) $(TESTFLAGS)

policies: $(IAM_TOOLS) $(KUBE_TOOLS) ## Judge the bucket policies and deploy/aws with an independent IAM evaluator.
	$(DEEP_TEST) ./harness/iam ./suites/policies $(TESTFLAGS)

compat: build $(RELEASE_BINARIES) ## Check that what the releases' docs show works, and that what they stored opens.
	$(DEEP_TEST) ./suites/compat $(TESTFLAGS)

manifests: $(BIN)/promtool $(KUBE_TOOLS) ## Test the alerts, Argo CD's Applications and the editors' schemas.
	$(DEEP_TEST) ./suites/manifests $(TESTFLAGS)

chart: build $(KUBE_TOOLS) ## Test the chart's values, and what it renders from them, with Helm and no cluster.
	$(DEEP_TEST) ./suites/chart $(TESTFLAGS)

packages: ## Test make push, retargeting and go install.
packages: build $(BIN)/pack $(BIN)/notices $(BIN)/crossplane $(KUBE_TOOLS) $(PROVIDER_CRDS) $(TENANT_CRDS) $(DATABASE_CRDS)
	$(DEEP_TEST) ./suites/packages $(TESTFLAGS)

distribution: $(BIN)/notices ## Build the commands for Linux, macOS and Windows, and check their archives.
	$(DEEP_TEST) ./suites/archives $(TESTFLAGS)

workflow: build $(GITHUB_TOOLS) ## Run the scripts of the teams' pull-request workflow (Linux).
	$(DEEP_TEST) ./suites/workflow $(TESTFLAGS)

captures: ## Hold the function and the stand-in provider to the real one's objects in CAPTURES (Linux).
captures: $(KUBE_TOOLS) $(PROVIDER_CRDS)
	@test -d '$(CAPTURES)' || \
		{ echo 'Name a folder of captures: make captures CAPTURES=FOLDER. See docs/testing.md.' >&2; exit 1; }
	CAPTURES='$(abspath $(CAPTURES))' $(DEEP_TEST) ./suites/captures $(TESTFLAGS)

# The folders of test/suites/e2e that make e2e runs. The release test is the longest and mostly waits,
# so it starts first.
SCENARIOS ?= release orders platform databases tenants
# Each gets only what it installs.
SCENARIO_NEEDS_OF_databases := database-packages
SCENARIO_NEEDS_OF_tenants := xpkg database-packages
SCENARIO_NEEDS_OF_platform := xpkg $(BIN)/function-go-templating
SCENARIO_NEEDS_OF_release := xpkg $(RELEASE_1)/configuration-objectbucket.xpkg
SCENARIO_NEEDS := $(foreach scenario,$(SCENARIOS),$(or $(SCENARIO_NEEDS_OF_$(scenario)),xpkg))
e2e: ## Run the scenarios on a real API server under real Crossplane (Linux).
e2e: build $(SCENARIO_NEEDS) $(CROSSPLANE) $(KUBE_TOOLS) $(PROVIDER_CRDS) $(DATABASE_CRDS)
	$(DEEP_TEST) -parallel 8 $(SCENARIOS:%=./suites/e2e/%) $(TESTFLAGS)

# The packages that make system upgrades to, those with MinIO, and those with both backends for databases.
next-packages: VARIANT := VERSION=v0.1.1 BACKENDS=aws
minio-packages: VARIANT := VERSION=v0.1.0 BACKENDS=minio
both-packages: VARIANT := VERSION=v0.1.1 BACKENDS=aws,minio DATABASE_BACKENDS=cnpg,rds
database-packages: VARIANT := VERSION=v0.1.0 BACKENDS=aws APIS=tenantnamespace,postgresdatabase \
	DATABASE_BACKENDS=cnpg,rds
default-packages: VARIANT := VERSION=v0.1.0 BACKENDS=aws APIS= WITH_MINIO=yes
next-packages minio-packages both-packages database-packages default-packages: $(BIN)/pack $(BIN)/notices $(BIN)/crossplane
	$(MAKE) --no-print-directory xpkg $(VARIANT) XPKG_DIR=$(OUT)/$(@:-packages=) ARCHES=$$(go env GOARCH)

# Under sudo, _output goes back to its user, who could otherwise not read the logs or build again.
define as_root
	@test "$$(id -u)" = 0 || { echo 'A kubelet needs root. Run: sudo env "PATH=$$PATH" make $@' >&2; exit 1; }
	+@trap 'test -z "$$SUDO_UID" || chown -hR "$$SUDO_UID:$$SUDO_GID" $(OUT)' EXIT; trap 'exit 130' INT TERM; \
		$(MAKE) --no-print-directory $(1) $@-as-root
endef

system: ## Install, use and upgrade the packages on a real cluster, with real pods and data (Debian, as root).
	$(call as_root,APIS=tenantnamespace$(COMMA)configmapsync$(COMMA)postgresdatabase$(COMMA)backupschedule)

# One is in the EKS provider's package, and the other in the Prometheus Operator's Go module.
OPERATOR_MODULE := github.com/prometheus-operator/prometheus-operator@v0.93.0
POD_MONITOR_CRD := example/prometheus-operator-crd/monitoring.coreos.com_podmonitors.yaml
$(OUT)/tenant-crds: | $(BIN)/crossplane
	printf 'apiVersion: pkg.crossplane.io/v1\nkind: Provider\nmetadata: {name: eks}\nspec: {package: "%s:v2.6.0"}\n' \
		'$(dir $(PROVIDER_PACKAGE))provider-aws-eks' | \
		$(BIN)/crossplane xpkg get-crds - --flat --no-cache --crossplane-image= --output-dir $@.part
	go -C / mod download $(OPERATOR_MODULE)
	install -m 644 "$$(go env GOMODCACHE)/$(OPERATOR_MODULE)/$(POD_MONITOR_CRD)" $@.part
	mv $@.part $@

# These are in two more providers' packages, and in the Go module of the operator that make system runs.
CNPG_MODULE := github.com/cloudnative-pg/cloudnative-pg
CLUSTER_CRD := config/crd/bases/postgresql.cnpg.io_clusters.yaml
$(OUT)/database-crds: | $(BIN)/crossplane
	printf -- '---\napiVersion: pkg.crossplane.io/v1\nkind: Provider\nmetadata: {name: %s}\nspec: {package: "%s:v2.6.0"}\n' \
		rds '$(dir $(PROVIDER_PACKAGE))provider-aws-rds' ec2 '$(dir $(PROVIDER_PACKAGE))provider-aws-ec2' | \
		$(BIN)/crossplane xpkg get-crds - --flat --no-cache --crossplane-image= --output-dir $@.part
	$(NEWER_GO) -C tools/cloudnative-pg mod download $(CNPG_MODULE)
	install -m 644 "$$($(NEWER_GO) -C tools/cloudnative-pg list -m -f '{{.Dir}}' $(CNPG_MODULE))/$(CLUSTER_CRD)" \
		$@.part
	mv $@.part $@

system-tools: $(CROSSPLANE) $(CLUSTER_TOOLS) $(POSTGRES_TOOLS)

# The folders of test/suites/system that make system runs. The longest start first.
STORIES ?= postgres recovery minio tenants upgradedata chart demo install upgrade node traces flux
# Each gets only the packages that it installs.
STORY_NEEDS_OF_postgres := minio-packages
STORY_NEEDS_OF_minio := minio-packages both-packages
STORY_NEEDS_OF_chart := default-packages both-packages
STORY_NEEDS_OF_recovery := default-packages $(RECOVERY_TOOLS)
STORY_NEEDS_OF_recoveryspeed := $(STORY_NEEDS_OF_recovery)
STORY_NEEDS_OF_demo := default-packages $(RECOVERY_TOOLS)
STORY_NEEDS_OF_flux := default-packages $(FLUX)
STORY_NEEDS_OF_install := xpkg next-packages
STORY_NEEDS_OF_upgrade := next-packages $(RELEASE_1)/configuration-objectbucket.xpkg
STORY_NEEDS_OF_upgradedata := minio-packages $(RECOVERY_TOOLS) $(RELEASE_2)/configuration-objectbucket.xpkg
STORY_NEEDS := $(foreach story,$(STORIES),$(or $(STORY_NEEDS_OF_$(story)),xpkg))
system-as-root: build $(STORY_NEEDS) system-tools $(PROVIDER_CRDS) $(TENANT_CRDS) $(DATABASE_CRDS)
	$(DEEP_TEST) -parallel 8 $(STORIES:%=./suites/system/%) $(TESTFLAGS)

demo: ## Install the chart on a new cluster, order a bucket and a database, go back in time, and open a shell (Debian, as root).
	$(call as_root,--silent)

demo-as-root: default-packages system-tools $(RECOVERY_TOOLS)
	go -C test build -o $(BIN)/ ./cmd/demo
	$(BIN)/demo

# A KUBECONFIG from the environment does not count: this creates real buckets.
acceptance: ## Prove an installation on your own cluster and AWS account: give KUBECONFIG=FILE CONTEXT=NAME.
	@test '$(origin KUBECONFIG), $(origin CONTEXT)' = 'command line, command line' || \
		{ echo 'Name the cluster after the target: make acceptance KUBECONFIG=FILE CONTEXT=NAME' >&2; exit 1; }
	@go -C test build -o $(BIN)/ ./cmd/acceptance
	@$(BIN)/acceptance --kubeconfig '$(KUBECONFIG)' --context '$(CONTEXT)' --group '$(GROUP)' $(ACCEPTANCEFLAGS)

conformance: ## Apply the examples with the real Terraform AWS provider, against moto.
conformance: $(BIN)/crossplane $(AWS_TOOLS) $(IAM_TOOLS) $(PROVIDER_CRDS) $(DATABASE_CRDS)
	$(DEEP_TEST) ./suites/conformance $(TESTFLAGS)

terraform: ## Check convert on real OpenTofu state, and run the walk-through in docs/terraform.md (Linux).
terraform: build xpkg $(CROSSPLANE) $(KUBE_TOOLS) $(AWS_TOOLS) $(IAM_TOOLS) $(PROVIDER_CRDS)
	$(DEEP_TEST) -parallel 2 ./suites/terraform $(TESTFLAGS)

bench: ## Compare CPU and memory with release 2, with the peers, and with a function that does nothing (Linux).
bench: build $(PEERS) $(RELEASE_2)/function-objectbucket
	go -C test build -o $(BIN)/ ./cmd/bench ./cmd/function-nothing
	$(BIN)/bench $(BENCHFLAGS)

scale: ## Take 100 and 1,000 orders on each backend, and 20 and 200 tenants, to Ready, and report the cost (Linux).
scale: xpkg minio-packages $(CROSSPLANE) $(KUBE_TOOLS) $(MINIO_TOOLS) $(PROVIDER_CRDS)
	go -C test build -o $(BIN)/ ./cmd/scale
	PROVIDER_CRDS=$(abspath $(PROVIDER_CRDS)) $(BIN)/scale $(SCALEFLAGS)

FUZZTIME ?= 5m
# Go would spend a minute on shrinking each new input, and so most of the time.
FUZZ := go test -run '^$$' -fuzztime $(FUZZTIME) -fuzzminimizetime 20x -fuzz
fuzz: ## Run each fuzz target for FUZZTIME.
	$(FUZZ) FuzzCodec ./internal/server
	$(FUZZ) FuzzRequest ./internal/apis/objectbucket
	$(FUZZ) FuzzSettings ./internal/apis/objectbucket/settings
	$(FUZZ) FuzzTenant ./internal/apis/tenantnamespace
	$(FUZZ) FuzzDatabase ./internal/apis/postgresdatabase
	$(FUZZ) FuzzSchedule ./internal/apis/backupschedule
	$(FUZZ) FuzzPreview ./internal/commands
	$(FUZZ) FuzzConvert ./internal/convert
