package policies

import (
	"slices"
	"testing"

	"google.golang.org/protobuf/types/known/structpb"

	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/test/harness/iam"
	"example.com/platform/function-objectbucket/test/harness/project"
)

// bucketOf returns the spec of the bucket that an example orders.
func bucketOf(example string) string {
	objects := project.Objects(project.Text("example", example, "expected.yaml"))
	i := slices.IndexFunc(objects, func(o *structpb.Struct) bool { return pbstruct.Text(o, "kind") == "ObjectBucket" })
	return project.JSON(pbstruct.Object(objects[i], "spec"))
}

func TestTheGrantsOfAnArchive(t *testing.T) {
	var calls []call
	for name, action := range project.ArchiveCalls {
		key := "20270102T140200Z-pg18-k7m2qa/wals/a"
		if action == "s3:ListBucket" {
			key = ""
		}
		for caller, want := range map[string]iam.Decision{
			"shop-postgres-pg": iam.Allowed, "shop-postgres-pg-archive": iam.Allowed, "default": iam.NotGranted,
		} {
			calls = append(calls, call{name + " by " + caller, pod("team-a", caller), action, key, want})
		}
	}
	provisioned(t, order(bucketOf("postgresdatabase"))).check(t, calls)
}

func TestTheGrantOfABackupSchedule(t *testing.T) {
	const account = "shop-datenbank-backup"
	for folder, spec := range map[string]string{
		"shop-datenbank/":           bucketOf("backupschedule"),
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
