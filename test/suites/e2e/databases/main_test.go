// Package databases takes PostgresDatabases on RDS through their life. Crossplane has only the rights that we ship.
package databases

import (
	"context"
	"fmt"
	"strings"
	"testing"
	"time"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"example.com/platform/function-objectbucket/internal/testkit/rds"
	"example.com/platform/function-objectbucket/test/harness/controlplane"
	"example.com/platform/function-objectbucket/test/harness/project"
	"example.com/platform/function-objectbucket/test/harness/scenario"
	"example.com/platform/function-objectbucket/test/harness/standin"
)

// make database-packages writes this folder.
const packages = "_output/database"

const clientA, clientB = "sg-0000000a", "sg-0000000b"

var (
	w       *scenario.World
	aws     *rds.AWS
	check   = scenario.Check
	refused = scenario.Refused
	await   = scenario.Await

	xrd      = controlplane.Ref{APIVersion: controlplane.XRD.APIVersion, Kind: controlplane.XRD.Kind, Name: "postgresdatabases.platform.example.com"}
	settings = controlplane.Ref{APIVersion: controlplane.Settings.APIVersion, Kind: controlplane.Settings.Kind, Name: "postgresdatabase-aws"}
)

func TestMain(m *testing.M) {
	project.Isolate()
	w = &scenario.World{Plane: controlplane.StartWith(packages, "databases", standin.New(), "--debug")}
	defer w.Stop()
	aws = w.Provider.RDS.AWS
	aws.OptimizeTime, aws.LogInterval = time.Second, time.Second
	install()
	m.Run()
}

// install is for a platform without buckets.
func install() {
	w.Registry.PushDatabaseStandIns()
	deploy := packages + "/deploy/"
	project.Must(w.Admin.Kubectl("", "apply", "-f", deploy+"packages/function.yaml", "-f", deploy+"packages/family.yaml"))
	project.Must(w.Admin.Kubectl("", "apply", "-k", deploy+"postgresdatabase"))
	project.Check(w.AwaitCondition(xrd, "Established", "True"))
	project.Check(w.AwaitCondition(controlplane.Ref{
		APIVersion: controlplane.Configuration.APIVersion,
		Kind:       "Function", Name: "platform-function-objectbucket",
	}, "Healthy", "True"))
	for _, kind := range rds.Kinds {
		project.Check(project.Await(func() error {
			_, err := w.List(rds.APIVersionOf(kind), kind, "")
			return err
		}))
	}
	project.Check(project.Await(func() error { return w.Admin.Apply(project.Text(deploy, "platform/providerconfig.yaml")) }))
	w.StartControllerManager()
	w.StartProvider(rds.Kinds...)
	project.Check(configure("eu-west-1: " + network(clientA, clientB)))
}

func network(clients ...string) string {
	return fmt.Sprintf(`{vpcId: vpc-00000001, subnetIds: [subnet-0000000a, subnet-0000000b], clientSecurityGroupIds: [%s]}`, strings.Join(clients, ", "))
}

// configure writes the settings with a further network. Only one scenario at a time may use that.
func configure(further string) error {
	config := settings.With(`data: {installation: e2e, sizes: {small: {}, medium: {}}, networks: {eu-central-1: ` + network(clientA) + `, ` + further + `}}`)
	return w.Client.Apply(context.Background(), client.ApplyConfigurationFromUnstructured(config), client.FieldOwner("e2e"), client.ForceOwnership)
}

func TestDatabases(t *testing.T) {
	t.Run("SideBySide", func(t *testing.T) {
		// The longest come first.
		for _, s := range []struct {
			name string
			run  func(*testing.T)
		}{
			{"Import", importAfterLosingTheNamespace},
			{"Settings", changeTheSettings},
			{"Life", orderAndGrow},
			{"GoingBack", goBackInTime},
			{"BadInput", writeBadInput},
			{"Errors", showErrors},
			{"FindAgain", findAgain},
			{"Copy", restoreElsewhere},
			{"DeleteOrder", deleteOrders},
			{"DeleteInstance", deleteInstanceObjects},
			{"DeleteNamespace", deleteNamespaces},
			{"DeleteOrderLast", deleteTheOrderLast},
			{"DeleteTogether", deleteInTheForegroundWithTheNamespace},
		} {
			t.Run(s.name, func(t *testing.T) {
				t.Parallel()
				s.run(t)
			})
		}
	})
	checkNoPasswordIsShown(t)
	for _, name := range []string{"provider-aws-rds", "provider-aws-ec2", "provider-family-aws"} {
		provider := controlplane.Ref{APIVersion: controlplane.Configuration.APIVersion, Kind: "Provider", Name: "crossplane-contrib-" + name}
		refused(t, w.Delete(provider, dryRun), scenario.GuardRefusal)
	}
	t.Run("DeleteXRD", deleteTheXRD)
}
