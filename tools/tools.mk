# The tools that the Makefile needs. Go programs are pinned in the go.mod files
# beside this one, and all others here.

# Crossplane and the peers need a newer Go, which the go command fetches itself.
NEWER_GO := GOTOOLCHAIN=go1.27.3 GOFLAGS=-buildvcs=false go

CROSSPLANE := $(BIN)/crossplane $(BIN)/crossplane-core
PEERS := $(BIN)/function-go-templating $(BIN)/function-patch-and-transform
FLUX := $(BIN)/source-controller $(BIN)/helm-controller $(BIN)/kustomize-controller

$(BIN)/crossplane: tools/crossplane/go.mod
	@echo 'Building the Crossplane CLI. This happens once and takes a few minutes.' >&2
	@$(NEWER_GO) -C tools/crossplane build -ldflags='-s -w' -o $@ github.com/crossplane/cli/v2/cmd/crossplane && touch $@

# The engine checks its own version against what a package asks for.
$(BIN)/crossplane-core: tools/crossplane/go.mod
	@echo 'Building the Crossplane engine. This happens once and takes a few minutes.' >&2
	@version=$$($(NEWER_GO) -C tools/crossplane list -m -f '{{.Version}}' github.com/crossplane/crossplane/v2) && \
		$(NEWER_GO) -C tools/crossplane build -ldflags="-s -w -X github.com/crossplane/crossplane-runtime/v2/pkg/version.version=$$version" \
		-o $@ github.com/crossplane/crossplane/v2/cmd/crossplane && touch $@

$(PEERS): tools/peers/go.mod
	@echo 'Building $(@F). This happens once and takes a few minutes.' >&2
	@$(NEWER_GO) -C tools/peers build -ldflags='-s -w' -o $@ github.com/crossplane-contrib/$(@F) && touch $@

$(BIN)/kube-router: tools/kube-router/go.mod
	@echo 'Building kube-router. This happens once and takes a few minutes.' >&2
	@go -C tools/kube-router build -ldflags='-s -w' -o $@ github.com/cloudnativelabs/kube-router/v2/cmd/kube-router && touch $@

# No other build shares its libraries. They compile faster unoptimized, and the standard library is in the cache already.
$(BIN)/cloudnative-pg $(BIN)/plugin-barman-cloud: tools/cloudnative-pg/go.mod
	@echo 'Building $(@F). This happens once and takes a few minutes.' >&2
	@go -C tools/cloudnative-pg build -buildvcs=false -gcflags='all=-N -l -dwarf=false' -gcflags=std= -ldflags='-s -w' \
		-o $@ github.com/cloudnative-pg/$(@F)/cmd/manager && touch $@

# These take long to compile and only run in one test, so they are not optimized either.
$(FLUX): tools/flux/go.mod
	@echo 'Building $(@F) of Flux. This happens once and takes a few minutes.' >&2
	@$(NEWER_GO) -C tools/flux build -gcflags='all=-N -l -dwarf=false' -gcflags=std= -ldflags='-s -w' \
		-o $@ github.com/fluxcd/$(@F) && touch $@

$(BIN)/restic: tools/restic/go.mod
	@echo 'Building restic. This happens once and takes a few minutes.' >&2
	@go -C tools/restic build -buildvcs=false -ldflags='-s -w' -o $@ github.com/restic/restic/cmd/restic && touch $@

$(BIN)/controller-gen: tools/go.mod
	go -C tools build -o $@ sigs.k8s.io/controller-tools/cmd/controller-gen && touch $@

$(BIN)/xrd $(BIN)/pack $(BIN)/notices: tools/go.mod $(wildcard tools/*/*.go tools/pack/*.yaml)
	go -C tools build -o $@ ./$(@F) && touch $@

PACKAGES_kube := kubernetes-server=1.34.3 kubernetes-client=1.34.3 etcd=3.4.16 kubernetes-helm=4.2.0
PACKAGES_aws := opentofu=1.11.5 terraform-provider-aws=6.46.0 moto=5.1.22 flask flask-cors
PACKAGES_lint := golangci-lint=2.12.2 actionlint=1.7.12
PACKAGES_github := gh=2.102.0 shellcheck=0.11.0
PACKAGES_node := nodejs=22.22.3
PACKAGES_dns := coredns=1.8.4
# These two are under the AGPL, so they are only run here, and never linked or shipped.
PACKAGES_minio := minio-server=2025.01.20.14.49.07 minio-client=2025.08.13.08.35.41
PACKAGES_rclone := rclone=1.73.3
PACKAGES_postgres := postgresql=18.6
PACKAGES_postgres-17 := postgresql=17.10
PACKAGES_postgres-16 := postgresql=16.14
PACKAGES_barman := python=3.13 boto3 psycopg2 python-dateutil zstandard python-snappy setuptools
# Release 2 wrote its repositories with this one.
PACKAGES_restic-0.18 := restic=0.18.1
DEBIAN_PACKAGES := containerd runc containernetworking-plugins nftables iptables ipset busybox-static

KUBE_TOOLS := $(OUT)/conda/kube/.installed
AWS_TOOLS := $(OUT)/conda/aws/.installed
LINT_TOOLS := $(OUT)/conda/lint/.installed
LINT_BIN := $(OUT)/conda/lint/bin
GITHUB_TOOLS := $(OUT)/conda/github/.installed
SHELLCHECK := $(OUT)/conda/github/bin/shellcheck
MINIO_TOOLS := $(OUT)/conda/minio/.installed
IAM_TOOLS := $(OUT)/iam/.installed
CLUSTER_TOOLS := $(KUBE_TOOLS) $(MINIO_TOOLS) $(OUT)/conda/dns/.installed $(OUT)/conda/rclone/.installed $(OUT)/debian/.installed $(BIN)/kube-router
DUMP_TOOLS := $(OUT)/conda/postgres/.installed $(OUT)/conda/restic-0.18/.installed $(BIN)/restic
POSTGRES_TOOLS := $(DUMP_TOOLS) $(BIN)/cloudnative-pg
BARMAN := $(OUT)/conda/barman/.with-barman
RECOVERY_TOOLS := $(BARMAN) $(BIN)/plugin-barman-cloud
BACKUP_TOOLS := $(BARMAN) $(DUMP_TOOLS) $(OUT)/conda/postgres-17/.installed $(OUT)/conda/postgres-16/.installed $(MINIO_TOOLS)

$(OUT)/conda/%/.installed: tools/tools.mk
	@command -v micromamba >/dev/null || { \
		echo 'This target needs $(PACKAGES_$*) from conda-forge.' >&2; \
		echo 'Install micromamba (https://mamba.readthedocs.io) and run make again: it puts them in $(@D).' >&2; exit 1; }
	rm -rf $(@D)
	micromamba create --yes --quiet --prefix $(@D) --override-channels --channel conda-forge $(PACKAGES_$*)
	@touch $@

# The IAM evaluator is under the AGPL, so it is only installed here, and never shipped.
$(IAM_TOOLS): tools/iam/package.json tools/iam/package-lock.json $(OUT)/conda/node/.installed
	rm -rf $(@D) && mkdir -p $(@D) && cp $(filter %.json,$^) $(@D)
	cd $(@D) && PATH="$(OUT)/conda/node/bin:$$PATH" npm ci --ignore-scripts --no-audit --no-fund --no-update-notifier
	@touch $@

# These are unpacked, not installed, since installing containerd would start it.
# apt adds the libraries that the machine lacks.
$(OUT)/debian/.installed: tools/tools.mk
	@command -v apt-get >/dev/null || { echo 'This target needs apt-get, to download $(DEBIAN_PACKAGES). Run it on Debian.' >&2; exit 1; }
	rm -rf $(@D) && mkdir -p $(@D)/archives/partial
	apt-get install -qq --download-only --reinstall --no-install-recommends -o Dir::Cache::archives=$(@D)/archives \
		-o Debug::NoLocking=true -o APT::Sandbox::User=root $(DEBIAN_PACKAGES) || \
		{ echo 'Cannot download $(DEBIAN_PACKAGES). Run apt-get update, and then make again.' >&2; exit 1; }
	for package in $(@D)/archives/*.deb; do dpkg --extract $$package $(@D) || exit; done
	rm -rf $(@D)/archives
	@touch $@

# barman is under the GPL, so it is only run here. Debian 12's is too old, so these are Debian 13's, from the same mirror.
BARMAN_VERSION := 3.13.3-1
BARMAN_PACKAGES := barman-cli-cloud:e021a86cb3adbdad9e1ad3d9a95ff9a3b71d56ca9d361cc60afdde8adb4bc84a \
	python3-barman:f726cc4fff26fe71f0831ad03414beedf7e2874d055a37459dedd022e9782116
$(BARMAN): $(OUT)/conda/barman/.installed
	mirror=$$(apt-get download --print-uris hello | sed -n "s|^'\(.*/pool/main\)/.*|\1|p") && \
	for package in $(BARMAN_PACKAGES); do \
		/usr/lib/apt/apt-helper -qq -o APT::Sandbox::User=$$(id -un) download-file \
			$$mirror/b/barman/$${package%:*}_$(BARMAN_VERSION)_all.deb $(@D)/$${package%:*}.deb SHA256:$${package#*:} && \
		dpkg --extract $(@D)/$${package%:*}.deb $(@D)/debian || exit; done
	cp -R $(@D)/debian/usr/lib/python3/dist-packages/* $(@D)/lib/python3.13/site-packages
	for script in $(@D)/debian/usr/bin/*; do sed '1c#!$(@D)/bin/python3.13' $$script > $(@D)/bin/$${script##*/}; done
	chmod +x $(@D)/bin/barman-*
	@# An image's files have no times, so Python would compile each module at every start.
	$(@D)/bin/python3.13 -m compileall -qq -f -j 2 -x /tests?/ --invalidation-mode unchecked-hash $(@D)/lib/python3.13
	@touch $@

# conda-forge's Prometheus lacks promtool. Debian's is unpacked, not installed,
# since installing it would start a server.
$(BIN)/promtool:
	@mkdir -p $(OUT)/deb $(BIN) && cd $(OUT)/deb && if command -v promtool >/dev/null; then ln -sf "$$(command -v promtool)" $@; \
	elif apt-get download -qq promtool 2>/dev/null || apt-get download -qq prometheus; then dpkg --extract *.deb . && cp usr/bin/promtool $@; \
	else echo 'This target needs promtool on the PATH: see https://prometheus.io/download.' >&2; exit 1; fi
	rm -rf $(OUT)/deb

# The ProviderConfig kinds are in the family's package, and get-crds follows no provider's dependencies.
$(OUT)/provider-crds: | $(BIN)/crossplane
	printf -- '---\napiVersion: pkg.crossplane.io/v1\nkind: Provider\nmetadata: {name: %s}\nspec: {package: "%s:v2.6.0"}\n' \
		s3 '$(PROVIDER_PACKAGE)' family '$(dir $(PROVIDER_PACKAGE))provider-family-aws' | \
		$(BIN)/crossplane xpkg get-crds - --flat --no-cache --crossplane-image= --output-dir $@.part
	mv $@.part $@
