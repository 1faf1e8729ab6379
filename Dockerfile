# Builds the image that make xpkg builds without Docker.
ARG GO_IMAGE=docker.io/library/golang:1.26

FROM --platform=${BUILDPLATFORM} ${GO_IMAGE} AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN ["go", "mod", "download"]
COPY *.go ./
COPY cmd/ cmd/
COPY input/ input/
COPY internal/ internal/
COPY tools/notices/main.go /notices/
ARG TARGETOS
ARG TARGETARCH
ARG VERSION=v0.1.0
ENV CGO_ENABLED=0 GOOS=${TARGETOS} GOARCH=${TARGETARCH} GOFLAGS="-trimpath '-ldflags=-s -w -X main.version=${VERSION}'"
RUN ["go", "build", "-o", "/function", "."]
RUN ["go", "build", "-o", "/backup", "./cmd/backup"]
RUN GOOS= GOARCH= go run /notices/main.go /function /backup > /THIRD_PARTY_NOTICES

FROM scratch
COPY --from=build /function /backup /THIRD_PARTY_NOTICES /
EXPOSE 8080 9443
USER 65532:65532
ENTRYPOINT ["/function"]
