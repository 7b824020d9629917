# `make help` lists the targets. docs/developing.md says more.

PREFIX   ?= /usr/local
PACKAGES ?= ./...
FUZZTIME ?= 20s
ARGS     ?=
VERSION  ?=

SERVERS := hubd roomd hubctl sortie-bot

# Debian keeps nft and debootstrap off an ordinary user's PATH.
export PATH := $(PATH):/usr/sbin:/sbin

# Benchmarks and service tests run the programs in bin/, as they are shipped.
SHIPPED := RIG_BIN='$(CURDIR)/bin' CGO_ENABLED=0

.DELETE_ON_ERROR:
.NOTPARALLEL:
.PHONY: build servers client sdl run test lint promises fixtures bench soak fuzz race test-systemd dist test-dist image test-cluster install install-servers clean help

build: servers client ## Build all five programs into bin/ (the default)

servers: ## Build all but the desktop client; needs only Go
	@scripts/setup.sh
	CGO_ENABLED=0 go build -o bin/ ./hub/cmd/hubd ./hub/cmd/hubctl ./roomd/cmd/roomd ./client/cmd/sortie-bot

client: sdl
	CGO_ENABLED=1 go build -o bin/ ./client/cmd/sortie

sdl:
	@scripts/setup.sh client
	@scripts/build-sdl.sh

run: servers $(if $(DISPLAY)$(WAYLAND_DISPLAY),client) ## Play on a hub of your own; with no display, watch bots play
	@CGO_ENABLED=0 go build -o .run/run ./scripts/run
	@exec .run/run bin .run $(ARGS)

test: ## Run the tests (PACKAGES=./pkg/... ARGS='-run Name' for some)
	@scripts/setup.sh client desktop namespaces postgres
	@scripts/build-sdl.sh
	@go run ./scripts/testreport -count=1 -vet=off -timeout=15m $(ARGS) $(PACKAGES)

lint: sdl ## Run golangci-lint and go vet
	scripts/lint.sh $(PACKAGES)
	go vet $(PACKAGES)
	$(if $(filter ./...,$(PACKAGES)),cd scripts/image && "$$(../tool.sh golangci-lint)" run --allow-serial-runners)

promises: sdl ## Record additions to the API, flags, keys, routes and messages
	@go run ./scripts/promises

fixtures: sdl ## Write a release's set of stored files, for later ones to open (VERSION=v1.2.3)
	@scripts/setup.sh postgres
	@go run ./scripts/fixtures '$(VERSION)'

bench: servers sdl ## Measure against the targets (ARGS=--list names the parts; ARGS=faults runs one)
	@scripts/setup.sh desktop namespaces postgres
	@$(SHIPPED) go run ./scripts/bench $(ARGS)

soak: servers ## Play 20 rooms for 10 minutes under random faults (ARGS='--duration 1m')
	@scripts/setup.sh namespaces
	@$(SHIPPED) go run ./scripts/soak $(ARGS)

fuzz: sdl ## Run each fuzzer for FUZZTIME
	@scripts/fuzz.sh $(FUZZTIME) $(PACKAGES)

race: ## Run the tests, and the programs that they start, under the race detector
	@scripts/setup.sh client desktop namespaces postgres
	@scripts/race.sh $(ARGS) $(PACKAGES)

test-systemd: servers ## Install the service in a container with real systemd, and test it (root)
	@scripts/setup.sh systemd
	@$(SHIPPED) go test -count=1 -v -timeout=15m -tags=systemd ./scripts/systemd

dist: ## Write Debian packages, tarballs and a Windows zip to dist/ (VERSION=v1.2.3)
	@scripts/setup.sh client dist
	@scripts/dist/build.sh dist '$(VERSION)'

test-dist: dist ## Install each package, and the source in two ways, and play on it (root)
	@scripts/setup.sh desktop namespaces systemd wine
	@go test -count=1 -v -p=1 -timeout=1h -tags=systemd,dist -run '^TestShipped' $(ARGS) ./scripts/systemd ./scripts/e2e

image: ## Write the container image for amd64 and arm64 to dist/ (VERSION=v1.2.3)
	@scripts/setup.sh
	@scripts/image/build.sh dist '$(VERSION)'

test-cluster: servers ## Apply the manifests to a real Kubernetes, and play through an update and a drain (root)
	@scripts/setup.sh namespaces postgres kubernetes
	@$(SHIPPED) go test -count=1 -v -timeout=30m -tags=kubernetes $(ARGS) ./scripts/kubernetes

# Under sudo, install what the user has built: root may have no Go, and would
# leave files in bin/ that the user cannot replace.
install: $(if $(SUDO_USER),,build) ## Install into PREFIX/bin; system-wide, the service too
	@scripts/install.sh '$(DESTDIR)' '$(PREFIX)' $(SERVERS) sortie

install-servers: $(if $(SUDO_USER),,servers) ## The same without the desktop client
	@scripts/install.sh '$(DESTDIR)' '$(PREFIX)' $(SERVERS)

clean: ## Remove what was built, and the data of `make run`
	rm -rf bin dist .run

help: ## Show this list
	@awk -F ':.*## ' '/^[a-z-]+:.*## / { printf "  make %-16s %s\n", $$1, $$2 }' Makefile
