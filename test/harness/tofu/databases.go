package tofu

import (
	"crypto/rand"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"os"
	"strings"

	"google.golang.org/protobuf/types/known/structpb"

	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/internal/testkit/kube"
	"example.com/platform/function-objectbucket/test/harness/project"
)

// A databaseKind is a kind that the backend RDS composes.
type databaseKind struct {
	plural, group, tfType string
	// isGroup is set for what the other kinds depend on.
	isGroup bool
	// isNamed is set if the external name is the argument name.
	isNamed bool
}

var databaseKinds = map[string]databaseKind{
	"SubnetGroup":              {"subnetgroups", "rds.aws.m.upbound.io", "aws_db_subnet_group", true, true},
	"ParameterGroup":           {"parametergroups", "rds.aws.m.upbound.io", "aws_db_parameter_group", true, true},
	"SecurityGroup":            {"securitygroups", "ec2.aws.m.upbound.io", "aws_security_group", true, false},
	"SecurityGroupIngressRule": {"securitygroupingressrules", "ec2.aws.m.upbound.io", "aws_vpc_security_group_ingress_rule", false, false},
	"Instance":                 {"instances", "rds.aws.m.upbound.io", "aws_db_instance", false, false},
}

const externalName = "crossplane.io/external-name"

// DatabaseCRDs returns the files with the CRDs of the kinds that the backend RDS composes.
func DatabaseCRDs() (files []string) {
	for _, kind := range databaseKinds {
		files = append(files, project.DatabaseCRD(kind.plural, kind.group))
	}
	return files
}

// DatabaseObjects returns a cluster's managed resources of those kinds.
func DatabaseObjects(c *kube.Cluster) (objects []*structpb.Struct) {
	for _, id := range c.IDs("") {
		if kindOf(c.Objects[id]).tfType != "" {
			objects = append(objects, c.Objects[id])
		}
	}
	return objects
}

func kindOf(o *structpb.Struct) databaseKind { return databaseKinds[pbstruct.Text(o, "kind")] }

func namespaceOf(o *structpb.Struct) string { return pbstruct.Text(o, "metadata", "namespace") }

func tfName(o *structpb.Struct) string {
	return strings.Join([]string{pbstruct.Text(o, "kind"), namespaceOf(o), pbstruct.Text(o, "metadata", "name")}, "_")
}

// ApplyDatabases does the provider's work once: it applies a cluster's managed resources, destroys
// those whose objects are gone, and reports Terraform's state. Like the provider, it refuses a replacement.
func (tf Workspace) ApplyDatabases(c *kube.Cluster) error {
	objects, resources := DatabaseObjects(c), map[string]map[string]any{}
	for _, o := range objects {
		kind, arguments := kindOf(o), argumentsOf(c, o)
		after := []string{}
		for _, other := range objects {
			if namespaceOf(other) == namespaceOf(o) && kindOf(other).isGroup && !kind.isGroup {
				after = append(after, kindOf(other).tfType+"."+tfName(other))
			}
		}
		arguments["depends_on"], arguments["lifecycle"] = after, map[string]bool{"prevent_destroy": true}
		if resources[kind.tfType] == nil {
			resources[kind.tfType] = map[string]any{}
		}
		resources[kind.tfType][tfName(o)] = arguments
	}
	tf.Write("resources.tf.json", string(project.Must(json.Marshal(map[string]any{"resource": resources}))))
	if _, err := tf.Run("apply", "-auto-approve", "-no-color", "-concise", "-parallelism=50"); err != nil {
		return err
	}
	state := tf.state()
	for _, o := range objects {
		report(c, o, state[tfName(o)])
	}
	return nil
}

func argumentsOf(c *kube.Cluster, o *structpb.Struct) map[string]any {
	forProvider := pbstruct.Object(o, "spec", "forProvider")
	arguments := toTerraform(pbstruct.Without(forProvider, "autoGeneratePassword", "passwordSecretRef").AsMap()).(map[string]any)
	if kindOf(o).isNamed {
		arguments["name"] = pbstruct.Text(o, "metadata", "annotations", externalName)
	}
	if name, key := pbstruct.Text(forProvider, "passwordSecretRef", "name"), pbstruct.Text(forProvider, "passwordSecretRef", "key"); name != "" {
		id := "Secret/" + namespaceOf(o) + "/" + name
		if c.Objects[id] == nil && pbstruct.IsTrue(forProvider, "autoGeneratePassword") {
			writeSecret(c, o, name, key, rand.Text())
		}
		arguments["password"] = string(project.Must(base64.StdEncoding.DecodeString(pbstruct.Text(c.Objects[id], "data", key))))
	}
	return arguments
}

func writeSecret(c *kube.Cluster, o *structpb.Struct, name, key, value string) {
	c.Apply("provider", fmt.Sprintf(`{apiVersion: v1, kind: Secret, metadata: {namespace: %s, name: %s}, data: {%s: %q}}`,
		namespaceOf(o), name, key, base64.StdEncoding.EncodeToString([]byte(value))))
}

func report(c *kube.Cluster, o *structpb.Struct, attributes map[string]any) {
	crd := project.Objects(string(project.Must(os.ReadFile(project.DatabaseCRD(kindOf(o).plural, kindOf(o).group)))))[0]
	schema := pbstruct.At(pbstruct.Items(crd, "spec", "versions")[0], "schema", "openAPIV3Schema", "properties", "status", "properties", "atProvider")
	status := project.Must(structpb.NewValue(map[string]any{
		"atProvider": fromTerraform(attributes, schema.GetStructValue()),
		"conditions": []any{map[string]any{"type": "Ready", "status": "True"}},
	}))
	o = pbstruct.SetText(o, attributes["id"].(string), "metadata", "annotations", externalName)
	c.Put(pbstruct.Set(o, status, "status"))
	if name := pbstruct.Text(o, "spec", "writeConnectionSecretToRef", "name"); name != "" {
		writeSecret(c, o, name, "password", attributes["password"].(string))
	}
}
