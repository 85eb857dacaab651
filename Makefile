# make run    build, get Ollama and the models, and solve a puzzle (or TASK="...")
# make build  build bin/tandem
# make dist   build the archives for six platforms in dist/ (or PLATFORMS="linux/arm64"; VERSION=v1.2.0 names them)
# make api    record what the library newly exports, for CI to compare
# make test   run every test under the race detector; it needs no model
# make soak   30 minutes of mixed requests under random faults (SOAK_LENGTH=30m SOAK_SEED=1); Linux only
# make fuzz   run each fuzz target for a minute (FUZZ_TIME=1m FUZZ=regexp FUZZ_PACKAGES=./...)
# make lint   check the formatting, and run go vet, golangci-lint, tsc and eslint
# make test-console  drive every page of the console in Chromium
#
# The last two need Node.js 20.19 or later.

GO ?= go
LINT_VERSION := 2.15.0
TOOLS ?= $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/tandem/tools
TANDEM := bin/tandem$(shell $(GO) env GOEXE)

# A copy on PATH serves if it has the pinned version.
LINT = $(shell golangci-lint version --short 2>/dev/null | grep -Fqx $(LINT_VERSION) && command -v golangci-lint \
	|| echo $(TOOLS)/$(LINT_VERSION)/golangci-lint)

TASK = Draw a regular hexagon and connect every pair of vertices except one. The pair you don't connect are not \
	on opposite sides of the hexagon but along a shorter diagonal. How many triangles of any size are in this figure?

# SQLite and QuickJS are translated C with memory of their own, which the race detector only slows down.
UNRACED := $(foreach p,sqlite/lib libquickjs libc,-gcflags=modernc.org/$(p)=-race=false)

.PHONY: build run dist api test lint test-console lint-console clean

build:
	CGO_ENABLED=0 $(GO) build -trimpath -o $(TANDEM) ./cmd/tandem

# The task travels in the environment, so that neither make nor the shell reads its quotes and dollars.
unexport TASK
run: export TASK_TEXT := $(value TASK)
run: build
	$(TANDEM) setup $(SETUP_FLAGS)
	@printf '\n%s\n\n' "$$TASK_TEXT" >&2
	@$(TANDEM) run -- "$$TASK_TEXT"

dist:
	rm -rf dist
	CGO_ENABLED=0 $(GO) run -trimpath ./internal/dist -version "$(VERSION)" $(PLATFORMS)

api:
	bash .ci/api/check --update

# Property tests are seeded so that a run repeats; RAPID_SEED=0 explores.
test: export RAPID_SEED ?= 42
# A raced binary would sleep a second before it exits. Many tests wait on processes, so more run at once
# than a small machine has cores, and vet is left to `make lint`.
test: export GORACE ?= atexit_sleep_ms=0
test:
	$(GO) test -race $(UNRACED) -vet=off -p 4 ./...

SOAK_LENGTH ?= 30m
SOAK_SEED ?= 1

.PHONY: soak
soak:
	CGO_ENABLED=0 $(GO) test ./internal/servicebench -vet=off -v -run '^$$' -bench Soak -benchtime 1x -timeout 0 -soak $(SOAK_LENGTH) -seed $(SOAK_SEED)

FUZZ_TIME ?= 1m
FUZZ_PACKAGES ?= ./...

# `go test -fuzz` takes one target at a time. Its default minute for shrinking an input would leave none to fuzz in.
.PHONY: fuzz
fuzz:
	@set -e; dirs=$$($(GO) list -f '{{.Dir}}' $(FUZZ_PACKAGES)); for dir in $$dirs; do \
		for target in $$(grep -shoE '^func Fuzz[A-Za-z0-9_]*' $$dir/*_test.go | cut -c6- | grep -E '$(or $(FUZZ),.)'); do \
			echo "$$dir: $$target"; \
			$(GO) test -vet=off -run '^$$' -fuzz "^$$target$$" -fuzztime $(FUZZ_TIME) -fuzzminimizetime 100x $$dir; \
		done; \
	done

lint: lint-console
	@unformatted=$$(gofmt -l .); test -z "$$unformatted" || { echo "run gofmt -w on:" $$unformatted; exit 1; }
	$(GO) vet ./...
	test -x "$(LINT)" || GOBIN="$(TOOLS)/$(LINT_VERSION)" $(GO) install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v$(LINT_VERSION)
	"$(LINT)" run --allow-serial-runners ./...

CONSOLE := internal/console
NODE_PACKAGES := $(CONSOLE)/node_modules/.package-lock.json

$(NODE_PACKAGES): $(CONSOLE)/package-lock.json
	cd $(CONSOLE) && npm ci --loglevel=error

test-console: build $(NODE_PACKAGES)
	CGO_ENABLED=0 $(GO) build -trimpath -o bin/ ./$(CONSOLE)/test/models
	node --test-reporter=spec $(CONSOLE)/test/all.js

lint-console: $(NODE_PACKAGES)
	cd $(CONSOLE) && node_modules/.bin/tsc && node_modules/.bin/eslint --max-warnings 0 .

clean:
	rm -rf bin dist $(CONSOLE)/node_modules
