package project

import (
	"archive/tar"
	"fmt"
	"io"
	"log"
	"net/http/httptest"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/google/go-containerregistry/pkg/name"
	"github.com/google/go-containerregistry/pkg/registry"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
	"github.com/google/go-containerregistry/pkg/v1/remote"
)

// A Registry is an OCI registry on loopback.
type Registry struct {
	*httptest.Server

	Host string
	// Runtime is the file of an image that stand-in packages get as their program, if any.
	Runtime string
}

// StartRegistry starts an empty registry.
func StartRegistry() *Registry {
	server := httptest.NewServer(registry.New(registry.Logger(log.New(io.Discard, "", 0))))
	return &Registry{Server: server, Host: server.Listener.Addr().String()}
}

// Push pushes package files under a path and tag.
func (r *Registry) Push(reference string, files ...string) {
	Must(Run("", Tool("crossplane"), "xpkg", "push", "--package-files", strings.Join(files, ","), r.Host+"/"+reference))
}

// PushStandIn pushes a package that has metadata and objects, but no program of its own.
func (r *Registry) PushStandIn(reference, metadata string, objects ...string) {
	dir := Must(os.MkdirTemp("", "package"))
	defer os.RemoveAll(dir)
	Check(os.WriteFile(filepath.Join(dir, "crossplane.yaml"), []byte(metadata), 0o600))
	for _, file := range objects {
		Check(os.WriteFile(filepath.Join(dir, filepath.Base(file)), Must(os.ReadFile(file)), 0o600))
	}
	file := filepath.Join(dir, "package.xpkg")
	args := []string{"xpkg", "build", "--package-root", dir, "--examples-root", filepath.Join(dir, "none"), "--package-file", file}
	if r.Runtime != "" {
		args = append(args, "--embed-runtime-image-tarball", r.Runtime)
	}
	Must(Run("", Tool("crossplane"), args...))
	r.Push(reference, file)
}

// PushProviderStandIns pushes two packages with the real provider's CRDs. As with the
// real ones, the S3 package depends on the family's, which has the ProviderConfig
// kinds, and a managed kind is off until an activation policy names it.
func (r *Registry) PushProviderStandIns() {
	r.PushStandIn("crossplane-contrib/provider-family-aws:v2.6.0", fmt.Sprintf(providerMetadata, "provider-family-aws", ""), ProviderCRDFiles(FamilyGroup)...)
	r.pushFamilyMember("provider-aws-s3", ProviderCRDFiles(S3Group)...)
}

// PushEKSStandIn pushes a third such package. It has only the kind that tenants use.
func (r *Registry) PushEKSStandIn() {
	r.pushFamilyMember("provider-aws-eks", TenantCRD("podidentityassociations", EKSGroup))
}

// PushDatabaseStandIns pushes those of RDS and EC2. They have only the kinds that databases use.
func (r *Registry) PushDatabaseStandIns() {
	r.pushFamilyMember("provider-aws-rds", DatabaseCRD("instances", RDSGroup), DatabaseCRD("subnetgroups", RDSGroup), DatabaseCRD("parametergroups", RDSGroup))
	r.pushFamilyMember("provider-aws-ec2", DatabaseCRD("securitygroups", EC2Group), DatabaseCRD("securitygroupingressrules", EC2Group))
}

const providerMetadata = `{apiVersion: meta.pkg.crossplane.io/v1, kind: Provider,
  metadata: {name: %s-stand-in, labels: {pkg.crossplane.io/provider-family: provider-family-aws}},
  spec: {capabilities: [safe-start], dependsOn: [%s]}}`

func (r *Registry) pushFamilyMember(name string, crds ...string) {
	const family = `{provider: xpkg.crossplane.io/crossplane-contrib/provider-family-aws, version: ">=v0.0.0"}`
	r.PushStandIn("crossplane-contrib/"+name+":v2.6.0", fmt.Sprintf(providerMetadata, name, family), crds...)
}

// Image pulls an image for Linux.
func Image(reference, arch string) v1.Image {
	return Must(remote.Image(Must(name.ParseReference(reference)), remote.WithPlatform(v1.Platform{OS: "linux", Architecture: arch})))
}

// Files returns the files of an image, by path.
func Files(image v1.Image) map[string][]byte {
	stream := mutate.Extract(image)
	defer stream.Close()
	files := map[string][]byte{}
	for archive := tar.NewReader(stream); ; {
		header, err := archive.Next()
		if err == io.EOF {
			return files
		}
		if err != nil {
			panic(fmt.Errorf("cannot read the image: %w", err))
		}
		files[path.Clean("/"+header.Name)] = Must(io.ReadAll(archive))
	}
}
