package main

import (
	"crypto/rand"
	"path/filepath"
	"runtime"
	"strings"

	"example.com/platform/function-objectbucket/test/harness/controlplane"
	"example.com/platform/function-objectbucket/test/harness/project"
	"example.com/platform/function-objectbucket/test/harness/scenario"
	"example.com/platform/function-objectbucket/test/harness/standin"
)

// startOnMinIO returns a control plane with the real provider and a real MinIO server, both as plain processes.
func startOnMinIO(crossplaneFlags ...string) *scenario.World {
	const packages = "_output/minio"
	w := &scenario.World{Plane: controlplane.Start("scale", standin.New(), crossplaneFlags...)}
	w.PushPackages(packages, "v0.1.0")
	project.Check(w.Admin.Apply(project.Text(packages, "deploy/packages/configuration.yaml")))
	for _, ref := range []controlplane.Ref{
		controlplane.Configuration,
		{APIVersion: controlplane.Configuration.APIVersion, Kind: "Function", Name: "platform-function-objectbucket"},
		{APIVersion: controlplane.Configuration.APIVersion, Kind: "Provider", Name: "platform-provider-objectbucket-minio"},
	} {
		project.Check(w.AwaitCondition(ref, "Healthy", "True"))
	}
	project.Check(w.AwaitCondition(controlplane.XRD, "Established", "True"))
	w.StartControllerManager()

	address, password := project.FreeAddress(), rand.Text()
	data := filepath.Join(w.Logs, "minio-data")
	w.Run("minio", []string{
		"MINIO_ROOT_USER=root", "MINIO_ROOT_PASSWORD=" + password,
		"MINIO_UPDATE=off", "MINIO_CALLHOME_ENABLE=off", "MINIO_BROWSER=off", "HOME=" + data,
	},
		project.Tool("minio"), "server", "--address", address, filepath.Join(data, "buckets"))
	project.Check(project.Await(func() error { return project.Listening(address) }))
	project.Check(w.Create(controlplane.Ref{APIVersion: "v1", Kind: "Secret", Namespace: "crossplane-system", Name: "minio-platform"},
		`stringData: {accessKey: root, secretKey: `+password+`}`))
	platform := project.Must(project.Run("", project.Tool("kubectl"), "kustomize", packages+"/deploy/platform"))
	platform = strings.NewReplacer("CHANGE ME", "scale", "minio.minio.svc.cluster.local:9000", address).Replace(platform)
	project.Check(project.Await(func() error { return w.Admin.Apply(platform) }))

	health := project.FreeAddress()
	w.Run("provider", []string{"KUBECONFIG=" + w.Admin.Kubeconfig}, project.Path(packages, "stage/provider-"+runtime.GOARCH),
		"--metrics-bind-address", project.FreeAddress(), "--health-probe-bind-address", health)
	project.Check(project.Await(func() error { return project.Listening(health) }))
	return w
}
