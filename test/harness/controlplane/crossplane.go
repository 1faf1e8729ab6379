package controlplane

import (
	"encoding/base64"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"google.golang.org/protobuf/types/known/structpb"

	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/internal/testkit/kube"
	"example.com/platform/function-objectbucket/internal/testkit/simulator"
	"example.com/platform/function-objectbucket/test/harness/project"
)

const webhookAddress = "127.0.0.1:19443"

// startCrossplane does what Crossplane's chart does, with the chart's own
// service accounts and roles.
func (p *Plane) startCrossplane(flags []string) {
	cluster := project.CrossplaneCluster()
	chart := project.Must(project.Run("", project.Tool("helm"), "template", "crossplane", filepath.Join(cluster, "charts/crossplane"),
		"--namespace", "crossplane-system", "--values", project.Deploy+"/crossplane-values.yaml"))
	manifests := []string{`{"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": "crossplane-system"}}`}
	var initArgs, startArgs []string
	for _, o := range project.Objects(chart) {
		if pbstruct.Text(o, "kind") != "Deployment" {
			manifests = append(manifests, project.JSON(o))
		} else if pbstruct.Text(o, "metadata", "name") == "crossplane" {
			initArgs, startArgs = argsOf(o, "initContainers"), argsOf(o, "containers")
		}
	}
	project.Check(p.Admin.Apply(strings.Join(manifests, "\n"), "--server-side"))

	as := func(serviceAccount string) []string {
		user := p.NewUser("system:serviceaccount:crossplane-system:"+serviceAccount, "system:serviceaccounts")
		return []string{"KUBECONFIG=" + user.Kubeconfig, "HOME=" + p.dir}
	}
	core, binary := as("crossplane"), project.Tool("crossplane-core")
	// This fails until the roles are aggregated, and can lose a race with its own CRDs.
	project.Check(project.Await(func() error {
		_, err := project.Run("", "env", slices.Concat(core, []string{
			"CRDS_PATH=" + filepath.Join(cluster, "crds"), "ENABLE_WEBHOOKS=false",
			"TLS_CA_SECRET_NAME=crossplane-root-ca", "TLS_CLIENT_SECRET_NAME=crossplane-tls-client", binary,
		}, initArgs)...)
		return err
	}))

	certs := p.CA.WriteFolder(filepath.Join(p.dir, "crossplane"))
	p.Run("crossplane", core, binary, slices.Concat(startArgs, flags, []string{
		"--package-runtime=External", "--xpkg-cache-dir", project.Must(os.MkdirTemp(p.dir, "cache")),
		"--tls-server-certs-dir", certs, "--tls-client-certs-dir", certs, "--webhook-port=19443", "--metrics-port=18080", "--health-probe-port=18081",
	})...)
	p.Run("rbac-manager", as("rbac-manager"), binary, "rbac", "start", "--provider-clusterrole=crossplane:allowed-provider-permissions")

	// With no Service to reach it by, the Usage webhook is registered by URL.
	webhooks := project.Objects(string(project.Must(os.ReadFile(filepath.Join(cluster, "webhookconfigurations/usage.yaml")))))[0]
	pbstruct.At(webhooks, "webhooks").GetListValue().GetValues()[0].GetStructValue().Fields["clientConfig"] = structpb.NewStructValue(kube.YAML(
		fmt.Sprintf(`{url: "https://%s/validate-no-usages", caBundle: %s}`, webhookAddress, base64.StdEncoding.EncodeToString(p.CA.PEM))))
	project.Check(p.Admin.Apply(project.JSON(webhooks)))
	project.Check(project.Await(func() error { return project.Listening(webhookAddress) }))
}

func argsOf(deployment *structpb.Struct, containers string) []string {
	var args []string
	first := pbstruct.At(deployment, "spec", "template", "spec", containers).GetListValue().GetValues()[0].GetStructValue()
	for _, arg := range pbstruct.At(first, "args").GetListValue().GetValues() {
		args = append(args, arg.GetStringValue())
	}
	return args
}

// AwaitPackages waits until the Configuration is healthy and orders are served,
// and then makes sure that the garbage collector knows their kinds.
func (p *Plane) AwaitPackages() {
	project.Check(p.AwaitCondition(Configuration, "Healthy", "True"))
	// It is healthy as soon as its dependencies are there, whatever their state.
	project.Check(p.AwaitCondition(Ref{APIVersion: Configuration.APIVersion, Kind: "Function", Name: "platform-function-objectbucket"}, "Healthy", "True"))
	project.Check(p.AwaitCondition(Ref{APIVersion: Configuration.APIVersion, Kind: "Provider", Name: "crossplane-contrib-provider-family-aws"}, "Healthy", "True"))
	p.AwaitKinds()
	p.StartControllerManager()
}

// AwaitKinds waits until the API server serves orders, and the kinds that the Configuration activates.
func (p *Plane) AwaitKinds() {
	project.Check(p.AwaitCondition(XRD, "Established", "True"))
	p.AwaitActiveKinds()
}

// AwaitActiveKinds waits for the latter alone, whatever the orders' group is.
func (p *Plane) AwaitActiveKinds() {
	project.Check(project.Await(func() error {
		for _, kind := range p.ActiveKinds() {
			if _, err := p.List(simulator.S3APIVersion, kind, ""); err != nil {
				return err
			}
		}
		return nil
	}))
}

// ActiveKinds returns the kinds that the installed Configuration activates. An earlier release has fewer.
func (p *Plane) ActiveKinds() []string {
	policy := project.Must(p.Get(Ref{APIVersion: "apiextensions.crossplane.io/v1alpha1", Kind: "ManagedResourceActivationPolicy", Name: "objectbucket"}))
	return slices.DeleteFunc(slices.Clone(simulator.Kinds), func(kind string) bool {
		return !slices.ContainsFunc(pbstruct.Texts(policy.Raw, "spec", "activate"), func(plural string) bool {
			return strings.HasPrefix(plural, strings.TrimSuffix(strings.ToLower(kind), "y"))
		})
	})
}

// StartProvider starts the stand-in provider for some kinds, in place of any
// that runs.
func (p *Plane) StartProvider(kinds ...string) { p.StartProviderAs(p.Admin, kinds...) }

// StartProviderAs is StartProvider with the rights of a user.
func (p *Plane) StartProviderAs(user User, kinds ...string) {
	if p.stopProvider != nil {
		p.stopProvider()
	}
	p.stopProvider = p.Provider.Start(user.Config, kinds...)
	p.stops = append(p.stops, p.stopProvider)
}

// Install installs the Configuration, as the one object that a platform needs,
// and then all of deploy/platform but the settings.
func (p *Plane) Install() {
	project.Check(p.Admin.Apply(project.Text(project.Deploy, "packages/configuration.yaml")))
	p.AwaitPackages()
	p.StartProvider(p.ActiveKinds()...)
	for _, o := range project.Objects(project.Kustomize("platform")) {
		if pbstruct.Text(o, "kind") != "EnvironmentConfig" {
			project.Check(p.Admin.Apply(project.JSON(o)))
		}
	}
}
