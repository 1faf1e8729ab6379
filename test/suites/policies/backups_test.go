package policies

import (
	"slices"
	"testing"

	"google.golang.org/protobuf/types/known/structpb"

	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/test/harness/iam"
	"example.com/platform/function-objectbucket/test/harness/project"
)

func TestTheGrantOfABackupSchedule(t *testing.T) {
	objects := project.Objects(project.Text("example/backupschedule/expected.yaml"))
	ordered := objects[slices.IndexFunc(objects, func(o *structpb.Struct) bool { return pbstruct.Text(o, "kind") == "ObjectBucket" })]
	const account = "shop-datenbank-backup"
	for folder, spec := range map[string]string{
		"shop-datenbank/":           project.JSON(pbstruct.Object(ordered, "spec")),
		"databases/shop-datenbank/": `access: [{serviceAccount: ` + account + `, level: ReadWrite, prefix: databases/}]`,
	} {
		var calls []call
		for name, action := range project.ResticCalls {
			for caller, want := range map[string]iam.Decision{account: iam.Allowed, "default": iam.NotGranted} {
				c := call{name + " in " + folder, pod("team-a", caller), action, folder + "data/00/00", want}
				if action == "s3:ListBucket" {
					c.caller, c.key = c.caller.With(keyPrefix, folder+"locks/"), ""
				}
				if action == "s3:GetBucketLocation" {
					c.key = ""
				}
				calls = append(calls, c)
			}
		}
		provisioned(t, order(spec)).check(t, calls)
	}
}
